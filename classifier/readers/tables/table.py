"""A table of cells in any file format."""

from collections.abc import Callable, Iterator
from itertools import islice

from attrs import frozen

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.record import Options
from classifier.readers.tables import heading
from classifier.readers.tables.contents import by_column
from classifier.readers.tables.heading import Top

#: A row's line number and its cells.
Line = tuple[int, list[str]]
#: Gives a file's rows from the top, as often as it is called.
Grid = Callable[[], Iterator[Line]]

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

    def error(self, line: int, problem: str) -> IllegalArgumentException:
        return IllegalArgumentException(f"{self.name}, line {line}: {problem}")

    def title(self, column: int) -> str:
        """The column's name, or else its number from 1."""
        return self.header[column] or f"column {column + 1}"

    def sample(self, spread: bool = False) -> list[list[str]]:
        """For each column, the filled cells of the first rows, or of rows `spread` over all."""
        step = sum(1 for _ in self.rows()) // SAMPLE_ROWS + 1 if spread else 1
        rows = islice(self.rows(), 0, SAMPLE_ROWS * step, step)
        return by_column([cells for _, cells in rows], len(self.header))


def from_grid(name: str, grid: Grid, options: Options, delimiter: str = "") -> Table:
    """The table in a grid, without its blank rows and the titles above its header."""
    top = list(islice((row for row in grid() if _is_filled(row[1])), SAMPLE_ROWS))
    if not top:
        raise IllegalArgumentException(f"{name}: the file has no rows")
    first, header = _start(name, top, options)
    if first > top[0][0]:
        options.note(f"{name}: the table starts on line {first}; left out the lines above it")
    if header is None:
        titles = [""] * heading.usual([cells for _, cells in top], len)
    else:
        titles, first = [cell.strip() for cell in header], first + 1

    def body() -> Iterator[Line]:
        for row in grid():
            line, cells = row
            # In a lone column, "" is an empty text and a copy of the header is a text.
            wanted = bool(cells) if len(titles) == 1 else _is_filled(cells) and cells != header
            if wanted and line >= first:
                yield row

    return Table(name, titles, body, delimiter)


def _start(name: str, top: list[Line], options: Options) -> tuple[int, list[str] | None]:
    """The table's first line, and its cells if it is a header."""
    if options.header == 0:
        return top[0][0], None
    if options.header is not None:
        if options.header not in dict(top):
            raise IllegalArgumentException(f"{name}: no header starts on line {options.header}")
        return options.header, dict(top)[options.header]
    asked_for = [each for each in (options.label, *options.columns) if each]
    position, kind = heading.find([cells for _, cells in top], asked_for)
    line, cells = top[position]
    if kind is Top.NAMED or options.expects_header:
        return line, cells
    yes, no = Setting("header", line), Setting("header", 0)
    if kind is Top.UNCLEAR:
        raise IllegalArgumentException(
            Advice(f"{name}, line {line}: is this the header?", "Say {}, or {} for none", yes, no)
        )
    if kind is Top.ODD:
        options.note(
            Advice(f"{name}: took line {line} for the header", "if it is data, say {}", no)
        )
        return line, cells
    options.note(Advice(f"{name}: found no header", "if line {} is one, say {}", str(line), yes))
    return line, None


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))
