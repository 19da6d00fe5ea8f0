"""How much memory a workbook would take, found without opening it.

The library that reads a sheet lays out the whole rectangle around its cells, filled or not.
"""

import io
import re
import zipfile
import zlib
from typing import IO
from xml.parsers import expat

from classifier.errors import IllegalArgumentException
from classifier.readers import streams

# A cell with something in it, and the letters and the number of its address.
_CELL = re.compile(rb"""c\s[^<>]*?(?<=\s)r=["']([A-Za-z]{1,3})(\d{1,10})["'][^<>]*(?<!/)>""")
# A rectangle of this many cells takes 64 MB. A larger one must be filled to one part in so many.
_SMALL_CELLS, _MAX_SPARSENESS = 2_000_000, 50
_BLOCK_BYTES = 1 << 22


def check(data: bytes, name: str) -> None:
    """Raise IllegalArgumentException if a workbook would take far more than its cells need."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            streams.check_packing(name, len(data), sum(part.file_size for part in book.infolist()))
            for part in book.namelist():
                if part.lower().endswith(".xml") and "worksheets/" in part.lower():
                    _check_xlsx(book.open(part), name)
                elif part == "content.xml":
                    _check_ods(book.open(part), name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, expat.ExpatError):
        return  # It is an old .xls, or damaged, which the library will say.


def _check_xlsx(sheet: IO[bytes], name: str) -> None:
    filled, bottom, right = 0, (0, b"A"), (1, b"A", b"1")
    rest = b""
    while block := sheet.read(_BLOCK_BYTES):
        xml, _, rest = (rest + block).rpartition(b"<")
        if cells := _CELL.findall(xml):
            filled += len(cells)
            rows = dict(cells)  # Each column's last row, as a sheet lists its rows in order.
            bottom = max(bottom, *((int(row), letters) for letters, row in rows.items()))
            right = max(right, *((_number(letters), letters, row) for letters, row in rows.items()))
    corners = {f"{bottom[1].decode()}{bottom[0]}", (right[1] + right[2]).decode()}
    _check_area(name, bottom[0] * right[0], filled, " and ".join(sorted(corners)))


def _check_ods(content: IO[bytes], name: str) -> None:
    """OpenDocument gives no addresses. It says how often each row and each cell repeats."""
    row = column = bottom = right = filled = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, bottom, right, filled
        repeats = attributes.get("table:number-rows-repeated", "")
        repeats = repeats or attributes.get("table:number-columns-repeated", "")
        count = int(repeats[:18]) if repeats.isdecimal() else 1
        if tag == "table:table":
            _check_area(name, bottom * right, filled, f"row {bottom}")
            row = bottom = right = filled = 0
        elif tag == "table:table-row":
            row, column = row + count, 0
        elif tag.endswith("table-cell"):
            column += count
            if "office:value-type" in attributes:
                bottom, right, filled = row, max(right, column), filled + 1

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    parser.ParseFile(content)
    _check_area(name, bottom * right, filled, f"row {bottom}")


def _check_area(name: str, area: int, filled: int, farthest: str) -> None:
    if area > max(_SMALL_CELLS, _MAX_SPARSENESS * filled):
        raise IllegalArgumentException(
            f"{name}: a sheet is nearly empty, but reaches out to {farthest}; "
            "delete the stray cells, or save the table as .csv"
        )


def _number(letters: bytes) -> int:
    """1 for column A, and 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(letters.upper()[::-1]))
