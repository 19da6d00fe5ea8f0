"""Every Java habit that we reproduce: whitespace, doubles and hash order."""

import math
import re
import struct
from collections.abc import Iterable
from functools import lru_cache

# Python calls these four characters whitespace, and Java does not.
_NOT_SPACE = "\x85\xa0\u2007\u202f"
_WORD = re.compile(f"[\\S{_NOT_SPACE}]+")
_DOUBLE = re.compile(r"([+-]?(?:Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?))[dDfF]?", re.A)


def words(text: str) -> list[str]:
    """The tokens that a `Scanner` finds in the text."""
    if text.isascii() or not any(character in text for character in _NOT_SPACE):
        return text.split()
    return _WORD.findall(text)


def format_double(number: float) -> str:
    """The number as `Double.toString` spells it: 0.125, 5.0E-4, 1.0E7."""
    if not math.isfinite(number):
        return str(number).replace("inf", "Infinity").replace("nan", "NaN")
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(float(number))
    shortest = repr(abs(float(number))).partition("e")[0].replace(".", "").strip("0")
    # Java shows two digits at least, and picks the closest two: 4.9E-324, not 5.0E-324.
    digits = shortest if len(shortest) > 1 else f"{abs(number):.1e}"[:3].replace(".", "")
    exponent = int(f"{number:.{len(digits) - 1}e}".partition("e")[2])
    return f"{'-' if number < 0 else ''}{digits[0]}.{digits[1:]}E{exponent}"


def parse_double(text: str) -> float:
    """Read a decimal as `Double.parseDouble` does. Raises ValueError on anything else, or NaN."""
    match = _DOUBLE.fullmatch(text.strip())
    if match is None:
        raise ValueError(f"not a number: {text!r}")
    return float(match[1])


@lru_cache(maxsize=4096)
def hash_code(text: str) -> int:
    """`String.hashCode`, as an unsigned 32-bit number."""
    code = 0
    for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "surrogatepass")):
        code = (31 * code + unit) & 0xFFFFFFFF
    return code


def first_in_hash_order(members: Iterable[str], set_size: int) -> str:
    """The one that a `HashSet` of `set_size` strings yields first, given in insertion order."""
    capacity = 16
    while set_size > 0.75 * capacity:
        capacity *= 2

    def bucket(member: str) -> int:
        code = hash_code(member)
        return (code ^ (code >> 16)) & (capacity - 1)

    return min(members, key=bucket)
