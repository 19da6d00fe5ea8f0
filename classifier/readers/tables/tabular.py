"""A table's rows as records: an Email, a Weather or a Row for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.row import Row
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options, Record
from classifier.readers.tables import columns, names, numbers
from classifier.readers.tables.contents import Kind
from classifier.readers.tables.table import Line, Table

_CELL_ERROR = re.compile(r"#[a-z/0]+[!?]")


def records(table: Table, options: Options) -> Iterator[Record]:
    """One record a row. Raises IllegalArgumentException, with the line, on a bad one."""
    if next(table.rows(), None) is None:
        raise IllegalArgumentException(f"{table.name}: there are no rows below the header")
    choice = columns.choose(table, options)
    label = choice.label if options.needs_labels else None
    said = f"{choice.kind} from {', '.join(column.title for column in choice.features)}"
    options.note(f"{table.name}: " + (f"labels from {label.title}, {said}" if label else said))

    indexes = [column.index for column in choice.features]
    convert = _text(indexes) if choice.kind == "text" else _numbers(table, choice)
    needed = max([*indexes, label.index if label else 0])
    spills = choice.kind == "text" and indexes == [needed]
    rows = whole_rows(table, needed, spills, options)
    if label is None:
        for line, cells in rows:
            yield Record(f"{table.name}:{line}", None, convert(line, cells))
        return
    for truth, line, cells in _labelled(table, rows, label, indexes[0]):
        yield Record(f"{table.name}:{line}", truth, convert(line, cells))


def _labelled(
    table: Table, rows: Iterator[Line], label: columns.Column, feature: int
) -> Iterator[tuple[str, int, list[str]]]:
    """Each row after its label. Raises on a missing one, and on a total or a note."""
    # Beside ham and spam, or numbers, NA is a gap. Among regions it is North America.
    is_binary = label.cells.kind is Kind.NUMBERS or label.cells.values & names.HAM_AND_SPAM
    gaps = numbers.MISSING - ({"none"} if is_binary else {"none", "na", "-", "?"})
    tidy = lru_cache(maxsize=1024)(_tidy_label)
    with_data = {*names.HAM_AND_SPAM, "0", "1"}
    without_data: dict[str, int] = {}
    for line, cells in rows:
        truth = tidy(cells[label.index])
        key = truth.casefold()
        if key in gaps or _CELL_ERROR.fullmatch(key):
            raise table.error(line, f"no label in {label.title}; add one or delete the row")
        if cells[feature]:
            with_data.add(key)
        else:
            without_data.setdefault(key, line)
        yield truth, line, cells
    for key, line in without_data.items():
        if key not in with_data:
            raise table.error(line, f"no row labelled {key!r} has a text; delete a total or a note")


def whole_rows(table: Table, needed: int, spills: bool, options: Options) -> Iterator[Line]:
    """The rows, each with its cells in their columns up to column `needed`.

    If that column `spills`, cells that run on past the last named column are part of its text.
    """
    width = len(table.header)
    spills = spills and bool(table.delimiter) and (not any(table.header[needed + 1 :]))
    spills = spills and (any(table.header) or needed == width - 1)
    end = needed + 1 if spills else width
    joined = []
    for line, cells in table.rows():
        if len(cells) <= needed:
            if options.labelled or not spills:
                raise table.error(
                    line, f"{table.title(needed)} is missing; add it or delete the row"
                )
            options.note(f"{table.name}, line {line}: no {table.title(needed)}; read as empty")
            cells = cells + [""] * width
        if len(cells) > end and any(map(str.strip, cells[end:])):
            if not spills:
                raise table.error(
                    line, f"{len(cells)} cells under {width} columns; quote cells with a separator"
                )
            text = table.delimiter.join(cells[needed:]).rstrip(table.delimiter)
            cells = [*cells[:needed], text]
            joined.append(line)
        yield line, cells
    if joined:
        options.note(
            f"{table.name}: joined texts that ran on into the next cells, "
            f"in {len(joined)} rows from line {joined[0]}"
        )


def plain_rows(table: Table) -> Iterator[Line]:
    """The rows for a converter of the caller's own: texts whole, and decimal commas as points."""
    numeric = [index for index, cells in enumerate(table.sample()) if numbers.is_numeric(cells)]
    commas = _decimal_mark(table, numeric) == numbers.COMMA
    last = max((index for index, name in enumerate(table.header) if name), default=0)
    for line, cells in whole_rows(table, last, last not in numeric, Options()):
        for index in numeric if commas else ():
            number = numbers.parse(cells[index], numbers.COMMA) if index < len(cells) else None
            if number is not None:
                cells[index] = repr(number).removesuffix(".0")
        yield line, cells


def _tidy_label(cell: str) -> str:
    """The trimmed label. A spreadsheet's 1.0 or 1,00 is 1."""
    label = cell.strip()
    number = numbers.parse(label, numbers.COMMA if "," in label else numbers.POINT)
    is_spelled_out = number is not None and number.is_integer() and re.search("[.,eE]", label)
    return f"{number:.0f}" if is_spelled_out else label


def _text(indexes: Sequence[int]) -> Callable[[int, list[str]], Classifiable]:
    first, *others = indexes
    if not others:
        return lambda line, cells: Email(cells[first])
    return lambda line, cells: Email("\n".join([cells[index] for index in indexes]))


def _numbers(table: Table, choice: columns.Choice) -> Callable[[int, list[str]], Classifiable]:
    mark = _decimal_mark(table, [column.index for column in choice.features])
    titles = [" ".join(column.title.split()) for column in choice.features]
    if len(set(titles)) < len(titles):
        raise IllegalArgumentException(f"{table.name}: two columns have the same name; rename one")

    def convert(line: int, cells: list[str]) -> Classifiable:
        values = []
        for column in choice.features:
            value = numbers.parse(cells[column.index], mark)
            if value is None:
                found = repr(cells[column.index][:40]) if cells[column.index] else "nothing"
                raise table.error(
                    line, f"{column.title} holds {found}; write a number like 1{mark}5 there"
                )
            values.append(value)
        if choice.kind == "weather":
            return Weather(*values)
        return Row(dict(zip(titles, values, strict=True)))

    return convert


def _decimal_mark(table: Table, indexes: Sequence[int]) -> str:
    rows = table.rows() if indexes else ()
    cells = ((line, row[index]) for line, row in rows for index in indexes if index < len(row))
    return numbers.decimal_mark(cells, table.name, table.delimiter)
