"""Sharing out what is read of a mail, so that no part of it can crowd out another."""

import re
from collections.abc import Sequence

# Characters that draw nothing and take no room: controls, joiners, direction marks, selectors.
_ZERO_WIDTH = (
    "\0-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
)
# Letters and symbols that look like a space: Hangul fillers, and Braille without dots.
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"
# In characters. Shorter runs are ordinary layout, such as an indent or a joined emoji.
_LONG_RUN = 8
_BLANK = rf"[\s{_ZERO_WIDTH}{_FILLERS}]"
_BLANK_RUN = re.compile(rf"{_BLANK}{_BLANK}{{{_LONG_RUN - 1},}}+")
_TAKES_ROOM = re.compile(rf"[\s{_FILLERS}]")
# In ASCII, where `?` stands for any other character, all that may be blank becomes a space.
_MAY_BE_BLANK = bytes.maketrans(bytes(range(32)) + b"\x7f?", b" " * 34)
_LONG_GAP, _NO_SPACE = b" " * _LONG_RUN, re.compile(b"[^ ]")


def fair_shares(sizes: Sequence[int], total: int) -> list[int]:
    """How much of each size fits in `total`. Small ones stay whole, and large ones get the same."""
    if sum(sizes) <= total:
        return list(sizes)
    left = share = total
    for done, size in enumerate(sorted(sizes)):
        share = left // (len(sizes) - done)
        if size > share:
            break
        left -= size
    return [min(size, share) for size in sizes]


def within(texts: list[str], total: int) -> list[str]:
    """The texts, each once, cut to their fair shares of `total` characters."""
    if len(texts) > 1:
        texts = list(dict.fromkeys(texts))
    if sum(map(len, texts)) <= total:
        return texts
    shares = fair_shares([len(text) for text in texts], total)
    return [text[:share] for text, share in zip(texts, shares, strict=True)]


def split(text: str, length: int) -> tuple[str, str]:
    """The first `length` characters or fewer, ending with a word if they can, and the rest."""
    if len(text) <= length:
        return text, ""
    space = text.rfind(" ", length // 2, length + 1)
    return (text[:space], text[space + 1 :]) if space > 0 else (text[:length], text[length:])


def without_blank_runs(text: str) -> str:
    """The text, stripped, with at most one blank for each long run of characters that are blank."""
    kept: list[str] = []
    position = 0
    # Finding the stretches that may hold such a run is ten times as fast as the exact search.
    shapes = text.encode("ascii", "replace").translate(_MAY_BE_BLANK)
    while (start := shapes.find(_LONG_GAP, position)) >= 0:
        after = _NO_SPACE.search(shapes, start)
        end = after.start() if after else len(text)
        kept += text[position:start], _BLANK_RUN.sub(_one_blank, text[start:end])
        position = end
    return ("".join(kept) + text[position:]).strip()


def _one_blank(run: re.Match[str]) -> str:
    if "\n" in run[0]:
        return "\n"
    return " " if _TAKES_ROOM.search(run[0]) else ""
