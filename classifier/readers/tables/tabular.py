"""A table's rows as records: an Email, a Weather or a Row for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from classifier import modelfile
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.row import Row
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Layout, Options, Record, value
from classifier.readers.tables import columns, names, numbers, rows
from classifier.readers.tables.choice import Choice, Column
from classifier.readers.tables.contents import Kind
from classifier.readers.tables.table import Table

#: Makes a data point of a row's number and its cells.
Converter = Callable[[int, list[str]], Classifiable]

_USUAL_LABELS = names.HAM_AND_SPAM | {"0", "1"}
_CELL_ERROR = re.compile(r"#[a-z/0]+[!?]")
# The apostrophe that keeps a spreadsheet from taking a text for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")


def records(table: Table, options: Options) -> Iterator[Record]:
    """One record a row. Raises IllegalArgumentException, with the row, on a bad one."""
    if next(table.rows(), None) is None:
        raise IllegalArgumentException(f"{table.name}: there are no rows below the header")
    choice = columns.choose(table, options)
    label = choice.label if options.needs_labels else None
    labels_from = f"labels from {label.title}, " if label else ""
    options.note(f"{table.name}: {labels_from}{choice.describe()}")

    indexes = [column.index for column in choice.features]
    needed = max([*indexes, label.index if label else 0])
    aligned = rows.aligned(table, needed, indexes if choice.kind == "text" else [], options)
    labels = label and _Labels(table, label, indexes, options.partly_labelled)
    convert, layout = converter(table, choice), _layout(table, choice, label)
    ids = next((at for at, title in enumerate(table.header) if title.casefold() == "id"), None)
    for row, cells, whole in aligned:
        yield Record(
            f"{table.name}:{row}",
            labels.read(row, cells) if labels else None,
            convert(row, cells),
            layout,
            whole,
            None if ids is None else value(whole[ids]),
        )
    if labels:
        labels.check_totals()


def converter(table: Table, choice: Choice) -> Converter:
    """What makes data points of the chosen columns."""
    if choice.kind == "text":
        return _text([column.index for column in choice.features])
    return _numbers(table, choice)


def _layout(table: Table, choice: Choice, label: Column | None) -> Layout:
    features = tuple(table.header[column.index] for column in choice.features)
    remembered = modelfile.Columns(
        features if all(features) else (),
        (table.header[label.index] or None) if label else None,
        choice.kind,
    )
    titles = list(map(table.title, range(len(table.header))))
    header = table.header if any(table.header) else titles
    return Layout(header, label.index if label else None, remembered, table.delimiter)


class _Labels:
    """Reads a column of labels, and notices gaps in it, and totals and notes below it."""

    def __init__(self, table: Table, column: Column, features: list[int], gaps: bool) -> None:
        self._table, self._column, self._features = table, column, features
        self._allows_gaps = gaps
        # Beside ham and spam, or numbers, NA is a gap. Among regions it is North America.
        is_binary = column.cells.kind is Kind.NUMBERS or column.cells.values & names.HAM_AND_SPAM
        self._gaps = numbers.MISSING - ({"none"} if is_binary else {"none", "na", "-", "?"})
        self._gaps |= {"?"} if gaps else set()
        self._with_data: set[str] = set()
        self._without_data: dict[str, int] = {}

    def read(self, row: int, cells: list[str]) -> str | None:
        """The row's label, or None for a gap. Raises IllegalArgumentException on a bad one."""
        label, title = _tidy_label(cells[self._column.index]), self._column.title
        key = label.casefold()
        if key in self._gaps or _CELL_ERROR.fullmatch(key):
            if self._allows_gaps:
                return None
            raise self._table.error(row, f"no label in {title}; add one or delete the row")
        if key not in self._with_data:
            if key.startswith("[") and isinstance(value(cells[self._column.index]), list):
                raise self._table.error(row, f"{title} holds several labels; keep one for each row")
            if any(cells[index] for index in self._features):
                self._with_data.add(key)
            else:
                self._without_data.setdefault(key, row)
        return label

    def check_totals(self) -> None:
        """Raise IllegalArgumentException if some label has only ever stood beside empty cells."""
        for key, row in self._without_data.items():
            if self._with_data and key not in self._with_data and key not in _USUAL_LABELS:
                raise self._table.error(
                    row, f"no row labelled {key!r} has a text; delete a total or a note"
                )


@lru_cache(maxsize=1024)
def _tidy_label(cell: str) -> str:
    """The trimmed label. A spreadsheet's 1.0 or 1,00 is 1."""
    label = _FORMULA_GUARD.sub("", cell.strip())
    number = numbers.parse(label, numbers.COMMA if "," in label else numbers.POINT)
    is_spelled_out = number is not None and number.is_integer() and re.search("[.,eE]", label)
    return f"{number:.0f}" if is_spelled_out else label


def _text(indexes: Sequence[int]) -> Converter:
    first, *others = indexes
    if not others:
        return lambda row, cells: Email(str(cells[first]))
    return lambda row, cells: Email("\n".join([cells[index] for index in indexes]))


def _numbers(table: Table, choice: Choice) -> Converter:
    mark = rows.decimal_mark(table, [column.index for column in choice.features])
    titles = [" ".join(column.title.split()) for column in choice.features]
    if len(set(titles)) < len(titles):
        raise IllegalArgumentException(f"{table.name}: two columns have the same name; rename one")

    def convert(row: int, cells: list[str]) -> Classifiable:
        values = []
        for column in choice.features:
            number = numbers.parse(cells[column.index], mark)
            if number is None:
                found = repr(cells[column.index][:40]) if cells[column.index] else "nothing"
                raise table.error(
                    row, f"{column.title} holds {found}; write a number like 1{mark}5 there"
                )
            values.append(number)
        if choice.kind == "weather":
            return Weather(*values)
        return Row(dict(zip(titles, values, strict=True)))

    return convert
