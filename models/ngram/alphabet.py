"""Text as arrays of plain characters, with the usual disguises taken off."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

# Always uint32, which the type checker cannot follow through arithmetic.
Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# Blanks before and after every text, so that no n-gram reaches into the next one.
MARGIN = "   "

# Characters measured at once while looking for a place in a long text.
_COARSE_STEP = 1000

# What takes no room on a screen: joiners, direction marks, fillers, selectors, stacked accents.
_INVISIBLE = re.compile(
    "[\xad\u0300-\u036f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)
# Cyrillic, Greek, Armenian and small capitals that pass for a Latin letter. Merging them costs
# those languages nothing, since their words stay as distinct as they were.
_TWINS = {
    "a": "АаΑαɑᴀ", "b": "ВвΒβʙ", "c": "СсϹϲᴄ", "d": "ԁᴅ", "e": "ЕеΕεᴇ", "f": "ꜰ", "g": "ɡɢԌց",
    "h": "НнҺһΗհʜ", "i": "ІіӀΙιıɩɪ", "j": "ЈјͿϳȷᴊ", "k": "КкΚκᴋ", "l": "ӏʟ", "m": "МмΜᴍ",
    "n": "Νηոɴ", "o": "ОоΟοՕօᴏ", "p": "РрΡρᴘ", "q": "Ԛԛ", "r": "ʀ", "s": "Ѕѕꜱ", "t": "ТтΤτᴛ",
    "u": "υՍսᴜ", "v": "νѴѵᴠ", "w": "Ԝԝѡωᴡ", "x": "ХхΧχ", "y": "УуҮүΥγʏ", "z": "Ζᴢ",
}  # fmt: skip
_LATIN = {twin: letter for letter, twins in _TWINS.items() for twin in twins}

# The shapes of the characters that words are made of. Any other character is its own shape.
_LOWER, _UPPER, _DIGIT, _IDEOGRAPH = (ord(" ") + step for step in (1, 2, 3, 4))
_SHAPE_BITS = 11
_SHAPE_MASK = (1 << _SHAPE_BITS) - 1
# Code point -> plain character and shape in one number, filled in as characters turn up.
_known = np.zeros(sys.maxunicode + 1, np.uint32)


@frozen
class Spelling:
    """Several texts end to end. Each of the `lengths` includes the margin before its text."""

    letters: Codes
    shapes: Codes
    lengths: NDArray[np.intp]
    #: Where characters were left out, counted before they were.
    spacers: NDArray[np.intp]

    def as_given(self, places: NDArray[np.intp]) -> NDArray[np.intp]:
        """Where the characters at these places stood before any were left out."""
        gaps = self.spacers - np.arange(len(self.spacers))
        return places + gaps.searchsorted(places, "right")


def is_wordy(shapes: Codes) -> Mask:
    """Which characters are letters or digits that join their neighbours into a word."""
    return (shapes >= _LOWER) & (shapes <= _DIGIT)


def is_visible(shapes: Codes) -> Mask:
    return shapes >= _LOWER


def is_prose(shapes: Codes) -> Mask:
    """Which characters are small letters or spaces."""
    return (shapes >= ord(" ")) & (shapes <= _LOWER)


def readable(text: str, limit: int) -> str:
    """A text's first `limit` characters that take up room, in their ordinary width and font."""
    if text.isascii():
        return text[:limit]
    shown = _INVISIBLE.sub("", text[:limit])
    if len(shown) < limit < len(text):
        shown = _INVISIBLE.sub("", text)[:limit]
    return unicodedata.normalize("NFKC", shown)[:limit]


def extent(text: str, reach: int) -> int:
    """Where in a text its first `reach` readable characters end."""
    if text.isascii():
        return min(reach, len(text))
    end = 0
    for step in (_COARSE_STEP, 1):
        while end < len(text):
            size = len(readable(text[end : end + step], sys.maxsize))
            if size > reach:
                break
            end, reach = end + step, reach - size
    return min(end, len(text))


def spell(texts: Sequence[str]) -> Spelling:
    """The texts' characters, without case, accents, look-alikes or s.p.a.c.i.n.g."""
    joined = MARGIN.join(["", *texts, ""]).encode("utf-32-le", "surrogatepass")
    points = np.frombuffer(joined, "<u4")
    entries = _known.take(points)
    if not entries.all():
        for point in set(points[entries == 0].tolist()):
            _known[point] = _entry(chr(point))
        entries = _known.take(points)
    lengths = np.array([len(MARGIN) + len(text) for text in texts])
    spacers = _spacers(entries.astype(np.uint16) & _SHAPE_MASK)
    if len(spacers):
        entries = np.delete(entries, spacers)
        owners = lengths.cumsum().searchsorted(spacers, "right")
        lengths -= np.bincount(owners, minlength=len(texts))
    return Spelling(entries >> _SHAPE_BITS, entries & _SHAPE_MASK, lengths, spacers)


def _entry(character: str) -> int:
    """A character's plain form and shape, packed. Never zero."""
    parts = unicodedata.normalize("NFD", character)
    base = character if _INVISIBLE.sub("", parts[1:]) else parts[0]
    plain = ord(" " if base.isspace() else _LATIN.get(base) or base.lower()[0])
    return plain << _SHAPE_BITS | _shape(base)


def _shape(character: str) -> int:
    if character.isspace():
        return min(ord(character), ord(" "))
    if character.isdigit():
        return _DIGIT
    if unicodedata.category(character)[0] not in "LM":
        return _IDEOGRAPH + 1 + ord(character) % (_SHAPE_MASK - _IDEOGRAPH)
    if unicodedata.east_asian_width(character) == "W":
        return _IDEOGRAPH
    return _UPPER if character.isupper() else _LOWER


def _spacers(shapes: Codes) -> NDArray[np.intp]:
    """Where characters stand between three or more lone letters, as the dots in `v.i.a` do."""
    outside = (shapes < _LOWER) | (shapes > _IDEOGRAPH)
    lone = outside[:-2] & ~outside[1:-1] & outside[2:] & (shapes[1:-1] != _DIGIT)
    between = lone[:-2] & lone[2:]
    blank = shapes[2:-2] < _LOWER
    in_a_row = between[:-2] & between[2:] & (blank[:-2] == blank[2:])
    spacers = np.zeros(len(shapes), np.bool_)
    spacers[2:-4] = in_a_row
    spacers[4:-2] |= in_a_row
    return spacers.nonzero()[0]
