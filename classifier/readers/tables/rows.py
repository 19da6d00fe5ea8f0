"""Putting each cell of a row under its column, where a text holds unquoted separators."""

from collections.abc import Callable, Iterator, Sequence

from classifier.readers.record import Options
from classifier.readers.tables import numbers
from classifier.readers.tables.contents import Contents, Kind
from classifier.readers.tables.table import NumberedRow, Table


def aligned(
    table: Table, needed: int, texts: Sequence[int], options: Options
) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row's number, its cells to read, and its cells to write back: one for each column.

    A row must reach column `needed`. One with too many cells is mended where the surplus can only
    belong to one of the columns `texts`. Any other raises IllegalArgumentException.
    """
    width, separator = len(table.header), table.delimiter
    # Columns with no name, after the last text, hold the ends of texts that ran on.
    last = max(texts, default=-1)
    is_last = last == needed and not any(table.header[last + 1 :])
    is_last = is_last and bool(separator) and (any(table.header) or last == width - 1)
    end = last + 1 if is_last else width
    fits = None
    joined = []
    for row, cells in table.rows():
        if len(cells) < width:
            if len(cells) <= needed:
                _check_short(table, row, len(cells), texts, needed, options)
            cells = cells + [""] * (width - len(cells))
        if len(cells) == end:
            yield row, cells, cells
            continue
        runs_on = any(map(str.strip, cells[end:]))
        if is_last and runs_on:
            whole = [*cells[:last], separator.join(cells[last:]).rstrip(separator)]
            joined.append(row)
            yield row, whole, cells if len(cells) == width else whole + [""] * (width - end)
            continue
        if separator and len(texts) == 1 and not is_last:
            fits = fits or _fitting(table, last)
            after = last + 1 + len(cells) - width
            whole = [*cells[:last], separator.join(cells[last:after]), *cells[after:]]
            if (runs_on or not fits(cells)) and fits(whole):
                joined.append(row)
                yield row, whole, whole
                continue
        if runs_on:
            raise table.error(
                row, f"{len(cells)} cells under {width} columns; quote cells with a separator"
            )
        yield row, cells, cells[:width]
    if joined:
        more = f" and {len(joined) - 1} more" if len(joined) > 1 else ""
        options.note(
            f"{table.name}: joined texts that ran on into the next cells, in row {joined[0]}{more}"
        )


def plain(table: Table) -> Iterator[NumberedRow]:
    """The rows for a converter of the caller's own: texts whole, and decimal commas as points."""
    numeric = [index for index, cells in enumerate(table.sample()) if numbers.is_numeric(cells)]
    commas = decimal_mark(table, numeric) == numbers.COMMA
    last = max((index for index, name in enumerate(table.header) if name), default=0)
    for row, cells, _ in aligned(table, last, [] if last in numeric else [last], Options()):
        for index in numeric if commas else ():
            number = numbers.parse(cells[index], numbers.COMMA) if index < len(cells) else None
            if number is not None:
                cells[index] = repr(number).removesuffix(".0")
        yield row, cells


def decimal_mark(table: Table, indexes: Sequence[int]) -> str:
    """The decimal mark of the numbers in those columns."""
    rows = table.rows() if indexes else ()
    cells = ((row, each[index]) for row, each in rows for index in indexes if index < len(each))
    return numbers.decimal_mark(cells, table.place, table.delimiter)


def _check_short(
    table: Table, row: int, length: int, texts: Sequence[int], needed: int, options: Options
) -> None:
    """Where labels may be missing, so may the end of a row."""
    if options.labelled or not (texts or options.partly_labelled):
        raise table.error(row, f"{table.title(needed)} is missing; add it or delete the row")
    if texts and length <= max(texts):
        options.note(f"{table.place(row)}: no {table.title(max(texts))}; read as empty")


def _fitting(table: Table, text: int) -> Callable[[list[str]], bool]:
    """A test of whether every cell of a row, but for its text, is like the others in its column."""
    columns = {at: Contents.of(cells) for at, cells in enumerate(table.sample()) if at != text}
    return lambda cells: all(_fits(cells[at].strip(), column) for at, column in columns.items())


def _fits(cell: str, column: Contents) -> bool:
    if column.kind is not Kind.WORDS:
        return not cell or Contents.of([cell]).kind is column.kind
    # Another column of several words may as well be the one with the separator in it.
    return (
        not cell
        or column.holds(cell)
        or (not column.repeats and column.words == 1 and " " not in cell)
    )
