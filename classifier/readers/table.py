"""A table of cells in any file format, and finding its header."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from attrs import frozen

from classifier.errors import IllegalArgumentException
from classifier.readers import names, numbers
from classifier.readers.record import Options

#: A row's line number and its cells.
Line = tuple[int, list[str]]
#: Gives a file's rows from the top, as often as it is called.
Grid = Callable[[], Iterator[Line]]

#: How many rows are looked at to tell what the columns hold.
SAMPLE_ROWS = 1000
# How far down a header may stand, below titles and notes.
_MAX_TITLE_ROWS = 20


@frozen
class Table:
    """The rows below a header. Without a header, every column's name is empty."""

    name: str
    header: list[str]
    rows: Grid
    #: What parted the cells, if anything did.
    delimiter: str = ""

    def error(self, line: int, problem: str) -> IllegalArgumentException:
        return IllegalArgumentException(f"{self.name}, line {line}: {problem}")

    def title(self, column: int) -> str:
        """The column's name, or else its number from 1."""
        return self.header[column] or f"column {column + 1}"

    def sample(self) -> list[list[str]]:
        """For each column, the filled cells of the first rows."""
        return _filled([cells for _, cells in islice(self.rows(), SAMPLE_ROWS)], len(self.header))


def from_grid(
    name: str, grid: Grid, options: Options, delimiter: str = "", has_header: bool = False
) -> Table:
    """The table in a grid, without its blank rows and the titles above its header."""

    def filled_rows() -> Iterator[Line]:
        # A lone "" is how a table of one column spells an empty text.
        return (
            row for row in grid() if any(map(str.strip, row[1])) or (row[1] == [""] and lone_column)
        )

    lone_column = False
    top = list(islice(filled_rows(), SAMPLE_ROWS))
    if not top:
        raise IllegalArgumentException(f"{name}: the file has no rows")
    rows = [cells for _, cells in top]
    found = _find_header(rows, [options.label or "", *options.columns])
    position = 0 if found is None and has_header else found
    if position is None:
        header, start = [""] * _usual(rows, len), 0
    else:
        header, start = [cell.strip() for cell in rows[position]], top[position][0]
        if position:
            options.note(f"{name}: the header is on line {start}; left out the lines above it")
    lone_column = len(header) == 1

    def body() -> Iterator[Line]:
        repeated = None if position is None or lone_column else rows[position]
        for row in filled_rows():
            if row[0] > start and row[1] != repeated:
                yield row

    return Table(name, header, body, delimiter)


def _find_header(rows: Sequence[list[str]], asked_for: list[str]) -> int | None:
    """The header's position: a row with a column name that we know, or else the odd one out."""
    wanted = {names.key(name) for name in asked_for if name and not name.isdigit()}
    full = min(_usual(rows, _count_filled), 2)
    first_full = None
    for position, cells in enumerate(rows[:_MAX_TITLE_ROWS]):
        columns = _filled(rows[position + 1 :], len(cells))
        if any(map(_is_data, cells, columns)) and cells not in rows[position + 1 :]:
            break
        if _count_filled(cells) < full or any(map(numbers.is_number, cells)):
            continue
        if any(names.is_known(cell) or names.key(cell) in wanted for cell in cells):
            return position
        is_wide = _count_filled(cells) >= _usual(rows, _count_filled) - 1
        if first_full is None and is_wide and any(map(_is_regular, columns)):
            first_full = position
    return first_full


def _is_data(cell: str, below: list[str]) -> bool:
    """Whether a cell is one more value of the column below it, and so no name for it."""
    key = cell.strip().casefold()
    keys = {value.casefold() for value in below if len(value) <= names.MAX_LABEL_LENGTH}
    if key in names.HAM_AND_SPAM:
        return not below or bool(keys & names.HAM_AND_SPAM)
    return key in keys and not names.is_known(cell)


def _is_regular(values: list[str]) -> bool:
    """Whether a column is so uniform that a cell unlike its values must be its name."""
    keys = {value.casefold() for value in values}
    repeats = len(keys) <= len(values) / 2 or keys <= names.HAM_AND_SPAM
    return bool(values) and (repeats or numbers.is_numeric(values))


def _filled(rows: Sequence[list[str]], width: int) -> list[list[str]]:
    return [
        [value for cells in rows if column < len(cells) and (value := cells[column].strip())]
        for column in range(width)
    ]


def _count_filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _usual(rows: Sequence[list[str]], measure: Callable[[list[str]], int]) -> int:
    counts = Counter(map(measure, rows))
    return max(counts, key=lambda value: (counts[value], value))
