"""CSV and its kin: cells parted by commas, tabs, semicolons or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options
from classifier.readers.tables import names, numbers, quoting, table

# In order of preference: prose and numbers hold commas far more often than the others.
_DELIMITERS = "\t;|,"
_TIGHT_COMMA = re.compile(r",(?!\s|\d{3}\b)|^,", re.MULTILINE)
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
# Comes along when a table is copied out of Markdown.
_FENCE = re.compile(r"```\w*")
# No prose has the same number of commas on this many lines running.
_EVEN_ROWS = 6
# Enough of a file's start to hold several rows of long texts.
_SNIFF_CHARACTERS = 50_000
# The csv module's own limit on a cell is 128 KB.
_MAX_CELL_CHARACTERS = 2**31 - 1


def recognises(head: str, options: Options) -> bool:
    """Whether a text with no telling file name is a table, and not prose."""
    first, *others = head.strip().splitlines() or [""]
    if others and not options.needs_labels and _names_a_text(first, options):
        return True
    delimiter = _delimiter(head)
    rows = _sniff(head, delimiter)
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or count < max(2, len(rows) / 2):
        return False
    if delimiter == "," and _commas_are_prose(head):
        return False
    is_even = count >= max(len(rows) - 1, _EVEN_ROWS if delimiter == "," else 2)
    return options.needs_labels or is_even or _looks_tabular(rows)


def read(data: bytes, name: str, options: Options) -> table.Table:
    """The table in a file's bytes. Its rows raise IllegalArgumentException on a broken quote."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    encoding = options.encoding or files.detect(data)

    def lines() -> Iterator[str]:
        stream = files.text_stream(data, encoding)
        first = stream.readline().removeprefix("\ufeff")
        return stream if _EXCEL_HINT.fullmatch(first) else chain([first], stream)

    head = files.text_stream(data, encoding).read(_SNIFF_CHARACTERS)
    delimiter = _delimiter(head)
    is_list = delimiter == "," and _is_list(head, options)
    # Typed files put a space after each comma, which would hide an opening quote.
    padded = not is_list and all(
        f"{delimiter} " in line for line in islice(filter(str.strip, lines()), 3)
    )
    split, is_by_line = quoting.splitter(lines, delimiter, padded, is_list)
    if is_by_line:
        options.note(f"{name}: took each line for a row, and its stray quotes for text")

    def grid() -> Iterator[table.NumberedRow]:
        row = 0
        try:
            for row, cells in enumerate(split(lines()), 1):
                if len(cells) != 1 or not _FENCE.fullmatch(cells[0]):
                    yield row, [",".join(cells)] if is_list and cells else cells
        except csv.Error as error:
            raise IllegalArgumentException(
                f"{name}, row {row + 1}: a quoted cell does not end at a separator; "
                'close its quote, and write a quote inside it as ""'
            ) from error

    return table.from_grid(name, grid, options, delimiter)


def _is_list(head: str, options: Options) -> bool:
    """Whether it is one column of texts, whose commas separate nothing."""
    # To be labelled, its rows would need a second column.
    if options.needs_labels or options.label or options.columns or options.expects_header:
        return False
    first, *others = _sniff(head, ",") or [[]]
    if any(_names_a_text(cell, options) for cell in first):
        return len(first) == 1 and not _looks_tabular(others[:1])
    return _commas_are_prose(head)


def _names_a_text(cell: str, options: Options) -> bool:
    """Whether the cell is one of the model's columns, or by itself a usual name for a text."""
    sought = options.remembered.features if options.remembered else ()
    is_usual = names.is_text(cell) and cell.strip('" ').replace("_", "").isalpha()
    return is_usual or any(names.key(cell) == names.key(name) for name in sought)


def _sniff(head: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [row for row in islice(rows, 200) if any(map(str.strip, row))]


def _looks_tabular(rows: list[list[str]]) -> bool:
    """Whether the first wide rows hold a column's name, ham and spam, or mostly numbers."""
    cells = [cell for row in rows[:10] if len(row) > 1 for cell in row]
    named = any(names.is_known(cell) or names.key(cell) in names.HAM_AND_SPAM for cell in cells)
    return named or numbers.is_numeric(cells)


def _commas_are_prose(head: str) -> bool:
    """Whether a space follows every comma, as in sentences, and nothing else suggests a table."""
    return _TIGHT_COMMA.search(head) is None and not _looks_tabular(_sniff(head, ","))


def _delimiter(head: str) -> str:
    """The delimiter under which most rows have the same number of cells, two or more."""
    head = head.removeprefix("\ufeff")
    first = head.lstrip().partition("\n")[0]
    if hint := _EXCEL_HINT.fullmatch(first):
        return hint[1]

    def fit(delimiter: str) -> tuple[bool, float]:
        rows = _sniff(head, delimiter)
        wide = [row for row in rows if len(row) > 1]
        named = any(map(names.is_known, chain(*wide[:1])))
        agreeing = max(Counter(map(len, wide)).values(), default=0)
        return named, (agreeing + len(wide)) / (len(rows) or 1)

    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > (False, 1) else ","
