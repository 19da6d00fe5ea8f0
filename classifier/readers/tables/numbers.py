"""Numbers as spreadsheets write them: 1234.5, 1,234.5, 1.234,5, −3, $5 or 45%."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

from classifier.errors import IllegalArgumentException

POINT, COMMA = ".", ","
#: How people and programs spell "no value".
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"})

_TIDY = str.maketrans("−－．，\xa0\u202f\u2009'’", "--.,     ", "$€£¥")
# More than the largest float takes when it is written out.
_MAX_CHARACTERS = 400


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:(?:[{group} ]\d\d)*[{group} ]\d{{3}})+|\d+"
    return re.compile(rf"([+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?) ?(%?)")


_PATTERNS = {POINT: _pattern(POINT, COMMA), COMMA: _pattern(COMMA, POINT)}
_PLAIN = {
    POINT: str.maketrans("", "", ", "),
    COMMA: str.maketrans(COMMA, POINT, ". "),
}


def parse(cell: str, mark: str) -> float | None:
    """The number in a cell, given the decimal mark, or None if it holds no finite number."""
    match = len(cell) < _MAX_CHARACTERS and _PATTERNS[mark].fullmatch(cell.translate(_TIDY).strip())
    if not match:
        return None
    digits = match[1].translate(_PLAIN[mark])
    number = float(f"{digits}e-2" if match[2] and "e" not in digits.lower() else digits)
    return number if math.isfinite(number) else None


def is_number(cell: str) -> bool:
    return parse(cell, POINT) is not None or parse(cell, COMMA) is not None


def is_numeric(values: Sequence[str]) -> bool:
    """Whether a column is one of numbers. A few other cells are mistakes to be reported."""
    present = [value for value in values[:100] if value[:9].casefold() not in MISSING]
    return sum(map(is_number, present)) > len(present) / 2


def decimal_mark(
    cells: Iterable[tuple[int, str]], place: Callable[[int], str], delimiter: str
) -> str:
    """The decimal mark of a table, from its numeric cells and their places.

    Raises IllegalArgumentException where a cell such as 1,234 could be read either way.
    """
    usual = COMMA if delimiter == ";" else POINT
    doubt = None
    for row, cell in cells:
        as_point, as_comma = parse(cell, POINT), parse(cell, COMMA)
        if (as_point is None) != (as_comma is None):
            return COMMA if as_point is None else POINT
        if as_point != as_comma and usual not in cell:
            doubt = doubt or f"{place(row)}: {cell.strip()} is {as_point:g} or {as_comma:g}"
    if doubt:
        raise IllegalArgumentException(f"{doubt}; save the file without thousands separators")
    return usual
