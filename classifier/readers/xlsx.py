"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator

from classifier import extras
from classifier.errors import IllegalArgumentException
from classifier.readers import table
from classifier.readers.record import Options

_ZIP = b"PK\x03\x04"


def recognises(head: bytes, suffix: str) -> bool:
    return head.startswith(_ZIP) or suffix in (".xlsx", ".xls", ".ods")


def read(data: bytes, name: str, options: Options) -> table.Table:
    """The table on the workbook's longest sheet."""
    extras.require("xlsx", f"{name}: reading a workbook")
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        sheet = max(sheets, key=lambda each: each.height)
    except CalamineError as error:
        raise IllegalArgumentException(
            f"{name}: not a workbook that can be read; unpack it, or save it again as .xlsx or .csv"
        ) from error
    if len(book.sheet_names) > 1:
        options.note(f"{name}: read only its longest sheet, {sheet.name!r}")
    cells = sheet.to_python()
    first = sheet.start[0] + 1 if sheet.start else 1

    def grid() -> Iterator[table.Line]:
        for line, row in enumerate(cells, first):
            yield line, [_cell(value) for value in row]

    return table.from_grid(name, grid, options)


def _cell(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
