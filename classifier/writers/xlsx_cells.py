"""Values as the XML of a workbook's cells, in which no text is a formula or a link."""

import datetime
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from classifier.readers.record import value
from classifier.writers.xlsx_parts import Style

#: The most that Excel holds in a cell, in UTF-16 code units.
MAX_CHARACTERS = 32_767
# Excel rounds a number with more digits, such as a card's.
_MAX_DIGITS = 15
# Day 0 for dates from March 1900 on. Excel miscounts the days before that.
_EPOCH, _FIRST_DAY = datetime.datetime(1899, 12, 30), datetime.datetime(1900, 3, 1)
# A number that a spreadsheet shows as it is written: not 007, +1 or 1e5.
_PLAIN_NUMBER = re.compile(r"(?:0|-?[1-9][0-9]*|-0(?=\.0*[1-9]))(?:\.([0-9]+))?")
# What XML cannot hold. Excel writes it as _x001B_, and so must escape a text that looks like that.
_UNWRITABLE = re.compile(r"[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4})")
_EMPTY = "<c/>"
_BEFORE_TEXT, _AFTER_TEXT = '<c t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
# Parts the texts of a column while they are escaped together, which is several times as fast.
_SEAM = "\uf8ff\uf8fe"


def is_numeric(cells: Sequence[Any]) -> bool:
    """Whether a column of a CSV file, which has no types, holds only plain numbers."""
    return all(type(cell) is str and (not cell or _PLAIN_NUMBER.fullmatch(cell)) for cell in cells)


def is_too_long(cell: object) -> bool:
    return len(str(cell).encode("utf-16-le", "replace")) > 2 * MAX_CHARACTERS


def column(cells: Sequence[Any], numeric: bool) -> list[str]:
    """The XML of each cell. In a `numeric` column, a plain number's text becomes a number.

    Raises OverflowError if a cell is too long.
    """
    if numeric:
        return list(map(_written_number, cells))
    if set(map(type, cells)) == {str} and max(map(len, cells)) <= MAX_CHARACTERS // 2:
        texts = _escaped(_SEAM.join(cells)).split(_SEAM)
        if len(texts) == len(cells):
            return [f"{_BEFORE_TEXT}{text}{_AFTER_TEXT}" if text else _EMPTY for text in texts]
    return list(map(_typed, cells))


def title(text: str) -> str:
    """The XML of a cell of the header."""
    return _text(text).replace("<c", f'<c s="{Style.HEADER}"', 1)


def _text(text: str) -> str:
    if len(text) > MAX_CHARACTERS // 2 and is_too_long(text):
        raise OverflowError
    return f"{_BEFORE_TEXT}{_escaped(text)}{_AFTER_TEXT}" if text else _EMPTY


def _escaped(text: str) -> str:
    text = _UNWRITABLE.sub(_escape, _LIKE_AN_ESCAPE.sub("_x005F_", text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _escape(match: re.Match[str]) -> str:
    return "\ufffd" if "\ud800" <= match[0] <= "\udfff" else f"_x{ord(match[0]):04X}_"


def _written_number(cell: Any) -> str:
    """A number that shows the same digits as its text does, or else the text."""
    if type(cell) is not str:
        return _typed(cell)
    match = len(cell) <= _MAX_DIGITS and _PLAIN_NUMBER.fullmatch(cell)
    if not match:
        return _text(cell)
    return f'<c s="{Style.DECIMALS + len(match[1] or "")}"><v>{cell}</v></c>'


def _typed(cell: object) -> str:
    held = value(cell)
    if isinstance(held, float) and math.isfinite(held):
        return f"<c><v>{float(held)!r}</v></c>"
    if isinstance(held, bool):
        return f'<c t="b"><v>{held:d}</v></c>'
    if isinstance(held, int | Decimal):
        return _written_number(str(held))
    if isinstance(held, datetime.date):
        style = Style.MOMENT if isinstance(held, datetime.datetime) else Style.DATE
        moment = datetime.datetime.fromisoformat(held.isoformat())
        if moment.tzinfo is None and moment >= _FIRST_DAY:
            days = (moment - _EPOCH) / datetime.timedelta(days=1)
            return f'<c s="{style}"><v>{days!r}</v></c>'
    return _text("" if held is None else str(cell))
