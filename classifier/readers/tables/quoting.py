"""Whether the quotes in a delimited file are CSV's, or belong to its texts."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import dropwhile

from classifier.readers.tables import names, numbers

#: Gives a file's lines from the top, as often as it is called.
Lines = Callable[[], Iterator[str]]
#: Cuts lines into rows of cells.
Splitter = Callable[[Iterable[str]], Iterator[list[str]]]

_QUOTED = re.compile(r'^"(.*)"$')


def splitter(lines: Lines, delimiter: str, padded: bool) -> Splitter:
    """CSV's rules, unless they would break or merge lines that are each a row as they stand.

    With CSV's rules it raises csv.Error on a broken quote. `padded` skips spaces before a cell.
    """
    reader = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=padded)

    def body() -> Iterator[str]:
        """The filled lines below any titles, which hold no delimiter."""
        return dropwhile(lambda line: delimiter not in line, filter(str.strip, lines()))

    first = next(body(), "")
    width = first.count(delimiter) + 1
    rows = reader(lines())
    try:
        is_broken, merges = False, sum(1 for _ in rows) < rows.line_num
    except csv.Error:
        is_broken = merges = True
    if not merges:
        return reader
    widths = {line.count(delimiter) + 1 for line in body()}
    # No CSV writer makes tab-separated lines that are all alike out of cells with line breaks.
    is_even = widths <= {width} and (is_broken or delimiter == "\t")
    if not is_even:
        if min(widths, default=0) < 2:
            return reader
        whole = (line.split(delimiter) for line in body()) if is_broken else reader(body())
        if not _each_line_is_a_row(body(), whole, delimiter):
            return reader
    quotes_cells = first.startswith('"') and f'"{delimiter}' in first

    def split(line: str) -> list[str]:
        cells = next(reader([line], quoting=csv.QUOTE_NONE), [])
        if len(cells) <= width and not quotes_cells:
            return cells
        try:
            return next(reader([line]), [])
        except csv.Error:
            return [_QUOTED.sub(r"\1", cell) for cell in cells] if quotes_cells else cells

    return partial(map, split)


def _each_line_is_a_row(lines: Iterator[str], rows: Iterator[list[str]], delimiter: str) -> bool:
    """Whether every line begins, or every line ends, with a label or a number, as the rows do."""
    firsts: Counter[str] = Counter()
    lasts: Counter[str] = Counter()
    for cells in rows:
        firsts[_edge(cells[0])] += 1
        lasts[_edge(cells[-1])] += 1
    starts = ends = True
    next(lines)  # It may be the header.
    for line in lines:
        starts = starts and _is_usual(_edge(line.partition(delimiter)[0]), firsts)
        ends = ends and _is_usual(_edge(line.rpartition(delimiter)[2]), lasts)
        if not (starts or ends):
            return False
    return True


def _edge(cell: str) -> str:
    """A row's first or last cell as it is counted. Every number counts as the same."""
    cell = _QUOTED.sub(r"\1", cell.rstrip("\r\n")[:100])
    return "0" if cell[:1] != " " and numbers.is_number(cell) else cell.casefold()


def _is_usual(edge: str, counts: Counter[str]) -> bool:
    return bool(edge) and counts[edge] > (0 if edge in names.HAM_AND_SPAM else 1)
