"""JSON Lines, and the ways in which one JSON document holds a table."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from attrs import evolve

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options
from classifier.readers.tables import names
from classifier.readers.tables.table import NumberedRow, Table, cell, from_grid, unclear_sheet

#: Gives a file's numbered values from the top, as often as it is called.
Values = Callable[[], Iterator[tuple[int, Any]]]

_OPENING = re.compile(r'\s*(\[?\s*\{\s*"|\[\s*\[\s*["\d]|\[\s*"[^"]*"\s*,\s*["\d])')
# Between values: space, commas, comment lines and Markdown fences.
_GAP = re.compile(r"(?:[\s,]+|(?:```|//|#)[^\r\n]*)*")
# As many as a spreadsheet has. Beyond that, the keys are data and no names of columns.
_MAX_KEYS = 16_384
_EXPECTED = 'expected a JSON object like {"label": "ham", "text": "Hi"}'
_DECODER = json.JSONDecoder(strict=False)


def recognises(head: str) -> bool:
    return _OPENING.match(head) is not None


def read(data: bytes, name: str, options: Options) -> Table:
    """The table in a file's bytes. Raises IllegalArgumentException on bad JSON."""
    lines = partial(values, files.decode(data, name, options.encoding), name)
    top = [value for _, value in islice(lines(), 2)]
    rows = rows_in(top[0], name, options) if len(top) == 1 else None
    if rows is None:
        return table(lines, name, options, "line")
    return table(lambda: enumerate(rows, 1), name, options, "row")


def values(text: str, name: str, line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each JSON value in the text with its line, however the values are laid out."""
    counted, position = 0, _skip(text, 0)
    while position < len(text):
        line += text.count("\n", counted, position)
        counted = position
        try:
            value, end = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            if text[position] == "[" and (array := _lenient_array(text, position)):
                value, end = array
            else:
                line += text.count("\n", position, getattr(error, "pos", position) - 1)
                raise IllegalArgumentException(f"{name}, line {line}: {_EXPECTED}") from error
        yield line, value
        position = _skip(text, end)


def rows_in(document: Any, name: str, options: Options) -> list[Any] | None:
    """The rows that a JSON document holds, or None if it is itself one row."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    if {"columns", "data"} <= document.keys() and _is_rows(document["data"]):  # pandas's "split".
        header = document["columns"]
        return [_named(header, row) for row in document["data"]]
    has_text = any(names.is_text(key) and isinstance(each, str) for key, each in document.items())
    keys = [key for key, each in document.items() if _is_rows(each, by_name=has_text)]
    if keys:
        chosen = [key for key in keys if options.sheet in (key, None)]
        if len(chosen) != 1:
            raise unclear_sheet(name, "list", keys)
        return list(document[chosen[0]])
    # One list for each column, or as pandas writes by default, one object keyed by row.
    columns = list(document.values())
    if columns and all(isinstance(c, list) and len(c) == len(columns[0]) for c in columns):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    if columns and all(isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns):
        if any(map(names.is_known, columns[0])):  # The rows, each under its id.
            return [{"id": key, **row} for key, row in document.items()]
        return [{key: each[row] for key, each in document.items()} for row in columns[0]]
    return None


def table(rows: Values, name: str, options: Options, unit: str) -> Table:
    """A table of objects, with a column for each key; or of arrays; or of texts."""
    first: Any = next((value for _, value in rows()), {})
    kind = type(first) if isinstance(first, list | str) else dict

    def checked() -> Iterator[tuple[int, Any]]:
        for row in rows():
            if not isinstance(row[1], kind):
                problem = _EXPECTED if kind is dict else "this is of another kind than the first"
                raise IllegalArgumentException(f"{name}, {unit} {row[0]}: {problem}")
            yield row

    if kind is dict:
        return evolve(_of_objects(checked, name), unit=unit)
    if kind is str:
        return Table(name, ["text"], lambda: ((n, [text]) for n, text in checked()), unit=unit)
    found = from_grid(name, lambda: ((n, list(map(cell, row))) for n, row in checked()), options)
    return evolve(found, unit=unit)


def _of_objects(objects: Values, name: str) -> Table:
    """Keys that differ only in case are one column, unless one object has both."""
    header: list[str] = []
    by_name: dict[str, list[int]] = {}

    @lru_cache(maxsize=1024)
    def positions(keys: tuple[str, ...]) -> list[int]:
        taken: dict[int, None] = {}
        for key in keys:
            alike = by_name.setdefault(key.strip().casefold(), [])
            free = [position for position in alike if position not in taken]
            if not free:
                alike.append(len(header))
                header.append(key.strip())
            exact = [position for position in free if header[position] == key]
            taken[(exact or free or alike[-1:])[0]] = None
        if len(header) > _MAX_KEYS:
            raise IllegalArgumentException(
                f"{name}: the objects have more than {_MAX_KEYS:,} keys; give each the same few"
            )
        return list(taken)

    # A key may first appear in the last object, as a label does in a partly labelled file.
    for _, fields in objects():
        positions(tuple(fields))
    if not header:
        raise IllegalArgumentException(f"{name}: the file has no rows")
    empty = [cell(None)] * len(header)

    def rows() -> Iterator[NumberedRow]:
        for number, fields in objects():
            cells = empty.copy()
            for position, value in zip(positions(tuple(fields)), fields.values(), strict=True):
                cells[position] = cell(value)
            yield number, cells

    return Table(name, header, rows)


def _is_rows(value: Any, by_name: bool = False) -> bool:
    """Whether it is a list of rows. With `by_name`, only objects with a usual key count."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict | list)):
        return False
    return not by_name or (isinstance(value[0], dict) and any(map(names.is_text, value[0])))


def _named(header: Any, row: Any) -> Any:
    """The row as an object, if it has a cell for each name."""
    fits = isinstance(header, list) and isinstance(row, list) and len(header) == len(row)
    return dict(zip(map(str, header), row, strict=True)) if fits else None


def _lenient_array(text: str, start: int) -> tuple[list[Any], int] | None:
    """An array as people type it, with comments or a comma too many, and where it ends."""
    items, position = [], _skip(text, start + 1)
    while not text.startswith("]", position):
        try:
            item, end = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError):
            return None
        items.append(item)
        position = _skip(text, end)
    return items, position + 1


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
