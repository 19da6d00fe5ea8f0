"""An Excel workbook of one sheet, in which no text is a formula or a link."""

import datetime
import math
import re
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from classifier.errors import IllegalArgumentException
from classifier.readers.record import value
from classifier.writers import xlsx_parts
from classifier.writers.sheet import Sheet
from classifier.writers.xlsx_parts import Style

# Excel's own limits.
_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL_CHARACTERS, _MAX_DIGITS = 1_048_576, 16_384, 32_767, 15
# Day 0 for dates from March 1900 on. Excel miscounts the days before that.
_EPOCH, _FIRST_DAY = datetime.datetime(1899, 12, 30), datetime.datetime(1900, 3, 1)
# A number that a spreadsheet shows as it is written: not 007, +1 or 1e5.
_PLAIN_NUMBER = re.compile(r"(?:0|-?[1-9][0-9]*|-0(?=\.0*[1-9]))(?:\.([0-9]+))?")
# What XML cannot hold, and a text that looks like Excel's escape for that, as in _x001B_.
_UNWRITABLE = re.compile(r"[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# The narrowest and the widest column, in characters.
_MIN_WIDTH, _MAX_WIDTH = 10, 70
# More than any header takes.
_HEADER_BYTES = 1 << 20


def write(sheet: Sheet, stream: BinaryIO) -> None:
    """Raises IllegalArgumentException where the sheet is more than Excel can hold."""
    # The fastest level makes a file a fifth larger than the usual one, in a third of the time.
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, xml in xlsx_parts.FIXED.items():
            book.writestr(name, xml)
        with book.open(xlsx_parts.SHEET, "w") as part:
            size = 0
            for xml in _worksheet(sheet):
                data = xml.encode()
                if (size := size + len(data)) > zipfile.ZIP64_LIMIT:
                    raise _too_much(sheet, "2 GB in a sheet")
                part.write(data)


def header_text(path: Path) -> str:
    """A workbook that Excel has saved keeps its names elsewhere, so it is never replaced."""
    try:
        with zipfile.ZipFile(path) as book, book.open(xlsx_parts.SHEET) as part:
            return part.read(_HEADER_BYTES).partition(b"</row>")[0].decode(errors="replace")
    except (zipfile.BadZipFile, KeyError):
        return ""


def _worksheet(sheet: Sheet) -> Iterator[str]:
    if len(sheet.header) > _MAX_COLUMNS:
        raise _too_much(sheet, f"{_MAX_COLUMNS:,} columns")
    batches = sheet.batches()
    first = next(batches)
    columns = list(zip(*first, strict=True))
    numeric = [bool(sheet.delimiter) and _is_numeric(column) for column in columns]
    letters = list(map(xlsx_parts.column_letters, range(len(columns))))
    yield xlsx_parts.opening(list(map(_width, sheet.header, columns)))
    titles = (_text(title).replace(" t=", f' s="{Style.HEADER}" t=', 1) for title in sheet.header)
    yield _rows(1, letters, [[title] for title in titles])
    number = 2
    for rows in chain([first], batches):
        if number + len(rows) - 1 > _MAX_ROWS:
            raise _too_much(sheet, f"{_MAX_ROWS:,} rows")
        try:
            cells = list(map(_cells, zip(*rows, strict=True), numeric))
        except OverflowError:
            at = next(at for at, row in enumerate(rows) if any(map(_is_too_long, row)))
            limit = f"{_MAX_CELL_CHARACTERS:,} characters in a cell, and row {number + at} has more"
            raise _too_much(sheet, limit) from None
        yield _rows(number, letters, cells)
        number += len(rows)
    yield xlsx_parts.closing(f"A1:{letters[-1]}{number - 1}")


def _rows(start: int, letters: list[str], columns: list[list[str]]) -> str:
    """The XML of some rows, from each column's cells, which lack only their addresses."""
    template = "".join(f'<c r="{each}{{0}}"{{{at}}}' for at, each in enumerate(letters, 1))
    numbers = map(str, range(start, start + len(columns[0])))
    return "".join(map(f'<row r="{{0}}">{template}</row>'.format, numbers, *columns))


def _is_numeric(cells: Sequence[Any]) -> bool:
    """Whether a column of a CSV file, which has no types, holds only plain numbers."""
    return all(type(cell) is str and (not cell or _PLAIN_NUMBER.fullmatch(cell)) for cell in cells)


def _cells(cells: Sequence[Any], numeric: bool) -> list[str]:
    if numeric:
        return list(map(_written_number, cells))
    return [_text(cell) if type(cell) is str else _typed(cell) for cell in cells]


def _text(text: str) -> str:
    if not text:
        return "/>"
    if len(text) > _MAX_CELL_CHARACTERS // 2 and _is_too_long(text):
        raise OverflowError
    if not text.isprintable() or "_x" in text:
        text = _UNWRITABLE.sub(_escape, text)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _escape(match: re.Match[str]) -> str:
    return "\ufffd" if "\ud800" <= match[0] <= "\udfff" else f"_x{ord(match[0]):04X}_"


def _written_number(cell: Any) -> str:
    """A number that shows the same digits as its text does, or else the text."""
    if type(cell) is not str:
        return _typed(cell)
    match = len(cell) <= _MAX_DIGITS and _PLAIN_NUMBER.fullmatch(cell)
    if not match:
        return _text(cell)
    return f' s="{Style.DECIMALS + len(match[1] or "")}"><v>{cell}</v></c>'


def _typed(cell: object) -> str:
    held = value(cell)
    if isinstance(held, float) and math.isfinite(held):
        return f"><v>{float(held)!r}</v></c>"
    if isinstance(held, bool):
        return f' t="b"><v>{held:d}</v></c>'
    if isinstance(held, int | Decimal):
        return _written_number(str(held))
    if isinstance(held, datetime.date):
        is_moment = isinstance(held, datetime.datetime)
        moment = datetime.datetime.fromisoformat(held.isoformat())
        if moment.tzinfo is None and moment >= _FIRST_DAY:
            days = (moment - _EPOCH) / datetime.timedelta(days=1)
            return f' s="{Style.MOMENT if is_moment else Style.DATE}"><v>{days!r}</v></c>'
    return _text("" if held is None else str(cell))


def _is_too_long(cell: object) -> bool:
    """Excel counts UTF-16 code units."""
    return len(str(cell).encode("utf-16-le", "replace")) > 2 * _MAX_CELL_CHARACTERS


def _width(title: str, cells: Sequence[Any]) -> int:
    longest = max(len(str(cell)) for cell in (title, *cells))
    return min(max(longest + 3, _MIN_WIDTH), _MAX_WIDTH)  # The filter's button takes three.


def _too_much(sheet: Sheet, limit: str) -> IllegalArgumentException:
    return IllegalArgumentException(
        f"{sheet.name}: Excel holds at most {limit}; write .csv, .jsonl or .parquet instead"
    )
