"""A table of cells in any file format."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from attrs import frozen

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.record import Options, Typed
from classifier.readers.tables import foreign, heading
from classifier.readers.tables.contents import by_column
from classifier.readers.tables.heading import Top

#: A row's number and its cells.
NumberedRow = tuple[int, list[str]]
#: Gives a file's rows from the top, as often as it is called.
Grid = Callable[[], Iterator[NumberedRow]]

#: How many rows are looked at to tell what the columns hold.
SAMPLE_ROWS = 1000


@frozen
class Table:
    """The rows below a header. Without a header, every column's name is empty."""

    name: str
    header: list[str]
    rows: Grid
    #: What parted the cells, if anything did.
    delimiter: str = ""
    #: What a row's number counts: "row", as a spreadsheet does, or "line".
    unit: str = "row"

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {row}"

    def error(self, row: int, problem: str) -> IllegalArgumentException:
        return IllegalArgumentException(f"{self.place(row)}: {problem}")

    def title(self, column: int) -> str:
        """The column's name, or else its number from 1."""
        return self.header[column] or f"column {column + 1}"

    def sample(self, step: int = 1, limit: int | None = SAMPLE_ROWS) -> list[list[str]]:
        """For each column, the filled cells of every `step`-th row, up to `limit` rows."""
        width = len(self.header)
        rows = [cells for _, cells in islice(self.rows(), 0, limit and limit * step, step)]
        # In a row with too many cells, some stand under the wrong name.
        return by_column([cells for cells in rows if len(cells) <= width] or rows, width)


def cell(value: object) -> str:
    """A value from a workbook, JSON or Parquet as a cell: its text, which keeps the value."""
    if isinstance(value, str):
        return value
    if value is None or value == [] or value != value:  # Only NaN differs from itself.
        text = ""
    elif isinstance(value, list) and len(value) == 1 and isinstance(value[0], str | int):
        text = str(value[0])  # Labelling tools keep even a single label in a list.
    elif isinstance(value, bool | list | dict):
        text = json.dumps(value, ensure_ascii=False, default=str)
    else:
        text = str(value)
    return Typed.of(value, text)


def from_grid(name: str, grid: Grid, options: Options, delimiter: str = "") -> Table:
    """The table in a grid, without its blank rows and the titles above its header."""
    foreign.refuse_orange(name, [cells for _, cells in islice(grid(), 3)])
    top = list(islice((row for row in grid() if _is_filled(row[1])), SAMPLE_ROWS))
    if not top:
        raise IllegalArgumentException(f"{name}: the file has no rows")
    first, header = _start(name, top, options)
    if first > top[0][0]:
        options.note(f"{name}: the table starts in row {first}; left out the rows above it")
    if header is None:
        titles = [""] * heading.width([cells for row, cells in top if row >= first])
    else:
        titles, first = [cell.strip() for cell in header], first + 1

    def body() -> Iterator[NumberedRow]:
        for row in grid():
            number, cells = row
            # In a lone column, "" is an empty text and a copy of the header is a text.
            wanted = bool(cells) if len(titles) == 1 else _is_filled(cells) and cells != header
            if wanted and number >= first:
                yield row

    return Table(name, titles, body, delimiter)


def unclear_sheet(name: str, what: str, choices: Iterable[str]) -> IllegalArgumentException:
    """The error for a file that holds several tables, each in a sheet or a list."""
    problem, cure = f"{name}: cannot tell which {what} to read", "name one of {} with {}"
    return IllegalArgumentException(Advice(problem, cure, ", ".join(choices), Setting("sheet")))


def _start(name: str, top: list[NumberedRow], options: Options) -> tuple[int, list[str] | None]:
    """The table's first row, and its cells if it is a header."""
    if options.header == 0:
        return top[0][0], None
    if options.header is not None:
        if options.header not in dict(top):
            raise IllegalArgumentException(f"{name}: there is no header in row {options.header}")
        return options.header, dict(top)[options.header]
    features = options.columns or (options.remembered.features if options.remembered else ())
    position, kind = heading.find([cells for _, cells in top], features, options.label)
    row, cells = top[position]
    if kind is Top.NAMED or options.expects_header:
        return row, cells
    yes, no = Setting("header", row), Setting("header", 0)
    if kind is Top.UNCLEAR:
        raise IllegalArgumentException(
            Advice(f"{name}, row {row}: is this the header?", "Say {}, or {} for none", yes, no)
        )
    if kind is Top.ODD:
        options.note(Advice(f"{name}: took row {row} for the header", "if it is data, say {}", no))
        return row, cells
    options.note(Advice(f"{name}: found no header", "if row {} is one, say {}", str(row), yes))
    return row, None


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))
