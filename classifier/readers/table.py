"""A table of cells in any file format."""

from collections.abc import Callable, Iterator
from itertools import islice

from attrs import frozen

from classifier.errors import IllegalArgumentException
from classifier.readers import heading
from classifier.readers.record import Options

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
        return heading.by_column([cells for _, cells in rows], len(self.header))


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
    found = heading.find(rows, [options.label or "", *options.columns])
    position = 0 if found is None and has_header else found
    if position is None:
        header, titles = [""] * heading.usual(rows, len), heading.count_titles(rows)
        start = top[titles - 1][0] if titles else 0
        if titles:
            options.note(f"{name}: the rows start on line {top[titles][0]}; left out those above")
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
