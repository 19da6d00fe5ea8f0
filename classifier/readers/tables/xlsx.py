"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from typing import Any

from classifier import extras
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options, Typed
from classifier.readers.tables import table

_ZIP = b"PK\x03\x04"
# A sheet of no more rows than this, beside a longer one, holds notes.
_NOTE_ROWS = 10
_EMPTY = table.cell(None)


def recognises(head: bytes, suffix: str) -> bool:
    return head.startswith(_ZIP) or suffix in (".xlsx", ".xls", ".ods")


def read(data: bytes, name: str, options: Options) -> table.Table:
    """The table on the sheet that `options` names, or on the only sheet that holds one."""
    extras.require("xlsx", f"{name}: reading a workbook")
    from python_calamine import CalamineError, CalamineWorkbook

    from classifier.readers.tables import extent

    extent.check(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names}
    except CalamineError as error:
        raise IllegalArgumentException(
            f"{name}: not a workbook that can be read; unpack it, or save it again as .xlsx or .csv"
        ) from error
    sheet = sheets[_choose({n: each.height for n, each in sheets.items()}, name, options)]
    rows: list[list[Any]] = []
    try:
        rows.extend(sheet.iter_rows() if sheet.start else ())
    except (OverflowError, ValueError) as error:
        raise IllegalArgumentException(
            f"{name}, row {len(rows) + 1}: a date or a time is impossible ({error}); "
            "correct it, or format its cell as a number"
        ) from error

    def grid() -> Iterator[table.NumberedRow]:
        for number, row in enumerate(rows, 1):
            yield number, list(map(_cell, row))

    return table.from_grid(name, grid, options)


def _choose(heights: dict[str, int], name: str, options: Options) -> str:
    if options.sheet is not None:
        found = [sheet for sheet in heights if sheet.casefold() == options.sheet.casefold()]
    else:
        longest = max(heights.values(), default=0)
        found = [sheet for sheet, rows in heights.items() if rows == longest or rows > _NOTE_ROWS]
    if len(found) != 1:
        raise table.unclear_sheet(name, "sheet", heights)
    if len(heights) > 1:
        options.note(f"{name}: read the sheet {found[0]!r}")
    return found[0]


def _cell(value: object) -> str:
    """A workbook holds every number as a float, and shows the whole ones without a point."""
    if isinstance(value, float) and repr(value).endswith(".0"):
        value = int(value)
    if value == "":
        return _EMPTY
    return Typed.of(value, str(value)) if isinstance(value, bool) else table.cell(value)
