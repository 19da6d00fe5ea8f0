"""An Excel workbook of one sheet. Libraries that write one take longer than classifying does."""

import html
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from classifier.errors import IllegalArgumentException
from classifier.writers import xlsx_cells, xlsx_parts
from classifier.writers.sheet import Sheet

# Excel's own limits.
_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
# The narrowest and the widest column, in characters.
_MIN_WIDTH, _MAX_WIDTH = 10, 70
# More than any header takes.
_HEADER_BYTES = 1 << 20
_TEXT = re.compile(r"<t\b[^>]*>([^<]*)</t>")


def write(sheet: Sheet, stream: BinaryIO) -> None:
    """Raises IllegalArgumentException where the sheet is more than Excel can hold."""
    # The fastest level of packing, since the usual one takes longer than all the rest.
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


def header(path: Path) -> list[str]:
    """A workbook that Excel has saved keeps its names elsewhere, so it is never replaced."""
    try:
        with zipfile.ZipFile(path) as book, book.open(xlsx_parts.SHEET) as part:
            row = part.read(_HEADER_BYTES).partition(b"</row>")[0].decode(errors="replace")
    except (zipfile.BadZipFile, KeyError):
        return []
    return list(map(html.unescape, _TEXT.findall(row)))


def _worksheet(sheet: Sheet) -> Iterator[str]:
    if len(sheet.header) > _MAX_COLUMNS:
        raise _too_much(sheet, f"{_MAX_COLUMNS:,} columns")
    batches = sheet.batches()
    first = next(batches)
    columns = list(zip(*first, strict=True))
    numeric = [bool(sheet.delimiter) and xlsx_cells.is_numeric(column) for column in columns]
    yield xlsx_parts.opening(list(map(_width, sheet.header, columns)))
    written, rows = 0, [sheet.header]
    try:
        yield f"<row>{''.join(map(xlsx_cells.title, sheet.header))}</row>"
        written = 1
        for rows in chain([first], batches):
            if written + len(rows) > _MAX_ROWS:
                raise _too_much(sheet, f"{_MAX_ROWS:,} rows")
            cells = map(xlsx_cells.column, zip(*rows, strict=True), numeric)
            yield f"<row>{'</row><row>'.join(map(''.join, zip(*cells, strict=True)))}</row>"
            written += len(rows)
    except OverflowError:
        at = [any(map(xlsx_cells.is_too_long, row)) for row in rows].index(True) + written + 1
        limit = f"{xlsx_cells.MAX_CHARACTERS:,} characters in a cell, and row {at} has more"
        raise _too_much(sheet, limit) from None
    yield xlsx_parts.closing(f"A1:{xlsx_parts.column_letters(len(columns) - 1)}{written}")


def _width(title: str, cells: Sequence[Any]) -> int:
    longest = max(len(str(cell)) for cell in (title, *cells))
    return min(max(longest + 3, _MIN_WIDTH), _MAX_WIDTH)  # The filter's button takes three.


def _too_much(sheet: Sheet, limit: str) -> IllegalArgumentException:
    return IllegalArgumentException(
        f"{sheet.name}: Excel holds at most {limit}; write .csv, .jsonl or .parquet instead"
    )
