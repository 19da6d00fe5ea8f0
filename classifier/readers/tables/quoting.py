"""Whether the quotes in a delimited file are CSV's, or belong to its texts."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import dropwhile, islice

from classifier.readers.tables import names, numbers

#: Gives a file's lines from the top, as often as it is called.
Lines = Callable[[], Iterator[str]]
#: Cuts lines into rows of cells.
Splitter = Callable[[Iterable[str]], Iterator[list[str]]]

_QUOTED = re.compile(r'^"(.*)"$')


def splitter(lines: Lines, delimiter: str, padded: bool, is_list: bool) -> tuple[Splitter, bool]:
    """How to cut the lines into rows, and whether that takes stray quotes for text.

    CSV's rules hold unless they would break or merge lines that are each a row as they stand.
    Under them the splitter raises csv.Error on a broken quote. `padded` skips spaces before a
    cell, and `is_list` says that the file has one column, whatever its lines hold.
    """
    reader = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=padded)

    def body() -> Iterator[str]:
        """The filled lines below any titles, which hold no delimiter."""
        return dropwhile(lambda line: delimiter not in line, filter(str.strip, lines()))

    rows = reader(lines())
    try:
        if sum(1 for _ in rows) == rows.line_num:
            return reader, False
        is_broken = False
    except csv.Error:
        is_broken = True
    first = next(body(), "")
    width = first.count(delimiter) + 1
    if is_list or not first:
        is_by_line = is_broken
    else:
        is_by_line = _are_rows(body, reader, delimiter, is_broken)
    quotes_cells = first.startswith('"') and f'"{delimiter}' in first

    def split(line: str) -> list[str]:
        cells = next(reader([line], quoting=csv.QUOTE_NONE), [])
        if len(cells) <= width and not (quotes_cells or is_list):
            return cells
        try:
            return next(reader([line]), [])
        except csv.Error:
            return [_QUOTED.sub(r"\1", cell) for cell in cells] if quotes_cells else cells

    return (partial(map, split), True) if is_by_line else (reader, False)


def _are_rows(lines: Lines, reader: Splitter, delimiter: str, is_broken: bool) -> bool:
    """Whether the lines are rows as they stand, although CSV's rules break on or merge them."""
    if not all(delimiter in line for line in lines()):
        return False
    counts = Counter(line.count(delimiter) for line in lines())
    try:
        rows = (line.split(delimiter) for line in lines()) if is_broken else reader(lines())
        firsts, lasts = _count_edges(rows)
    except csv.Error:
        return False
    if not is_broken and firsts.total() == counts.total():
        return False  # Only a title was of several lines.
    # No CSV writer makes tab-separated lines that are all alike out of cells with line breaks.
    if len(counts) == 1 and (is_broken or delimiter == "\t"):
        return True
    # Otherwise every line must begin, or every line must end, with a label or a number.
    starts = ends = True
    for line in islice(lines(), 1, None):  # The first may be the header.
        starts = starts and _is_usual(_edge(line.partition(delimiter)[0]), firsts)
        ends = ends and _is_usual(_edge(line.rpartition(delimiter)[2]), lasts)
    return starts or ends


def _count_edges(rows: Iterator[list[str]]) -> tuple[Counter[str], Counter[str]]:
    """How often each value is a row's first cell, and its last."""
    firsts: Counter[str] = Counter()
    lasts: Counter[str] = Counter()
    for cells in rows:
        firsts[_edge(cells[0])] += 1
        lasts[_edge(cells[-1])] += 1
    return firsts, lasts


def _edge(cell: str) -> str:
    """A row's first or last cell as it is counted. Every number counts as the same."""
    cell = _QUOTED.sub(r"\1", cell.rstrip("\r\n")[:100])
    return "0" if cell[:1] != " " and numbers.is_number(cell) else cell.casefold()


def _is_usual(edge: str, counts: Counter[str]) -> bool:
    return bool(edge) and counts[edge] > (0 if edge in names.HAM_AND_SPAM else 1)
