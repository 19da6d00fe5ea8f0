"""The XML that stands around the cells of a workbook (ECMA-376, SpreadsheetML)."""

from collections.abc import Sequence
from enum import IntEnum
from string import ascii_uppercase

SHEET = "xl/worksheets/sheet1.xml"

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# Lower numbers name the number formats that are built in.
_FIRST_FORMAT_ID = 164


class Style(IntEnum):
    """Positions in the list of cell styles. `DECIMALS + n` shows a number with n decimals."""

    HEADER = 1
    DATE = 2
    MOMENT = 3
    DECIMALS = 4


def column_letters(index: int) -> str:
    """A for column 0, and AA for column 26."""
    rest, last = divmod(index, len(ascii_uppercase))
    return (column_letters(rest - 1) if rest else "") + ascii_uppercase[last]


def opening(widths: Sequence[int]) -> str:
    """The start of a sheet whose first row stays in view."""
    pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
        for number, width in enumerate(widths, 1)
    )
    return (
        f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">{pane}</sheetView>'
        f"</sheetViews><cols>{columns}</cols><sheetData>"
    )


def closing(area: str) -> str:
    """The end of a sheet that can be sorted and filtered over an area such as A1:D9."""
    return f'</sheetData><autoFilter ref="{area}"/></worksheet>'


def _relationships(**targets: str) -> str:
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _styles() -> str:
    codes = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "0", *("0." + "0" * n for n in range(1, 15))]
    numbered = list(enumerate(codes, _FIRST_FORMAT_ID))
    formats = "".join(f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in numbered)
    styles = "".join(f'<xf numFmtId="{n}" xfId="0" applyNumberFormat="1"/>' for n, _ in numbered)
    font = '<sz val="11"/><name val="Calibri"/>'
    fills = "".join(f'<fill><patternFill patternType="{p}"/></fill>' for p in ("none", "gray125"))
    return (
        f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts>"
        f"<fonts><font>{font}</font><font><b/>{font}</font></fonts><fills>{fills}</fills>"
        "<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
        '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
        f'<cellXfs><xf xfId="0"/><xf fontId="1" xfId="0" applyFont="1"/>{styles}</cellXfs>'
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_CONTENT}.sheet.main+xml"/>'
        f'<Override PartName="/{SHEET}" ContentType="{_CONTENT}.worksheet+xml"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{_CONTENT}.styles+xml"/></Types>'
    ),
    "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>'
    ),
    "xl/_rels/workbook.xml.rels": _relationships(
        worksheet="worksheets/sheet1.xml", styles="styles.xml"
    ),
    "xl/styles.xml": _styles(),
}
#: Every file in the workbook's archive but its sheet.
FIXED = {name: _XML + xml for name, xml in _PARTS.items()}
