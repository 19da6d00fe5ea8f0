"""Finds a random occurrence of any run of tokens, in memory that does not depend on its length."""

from random import Random

import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.uint32]

#: The number that stands before and after each sample. Tokens are numbered from 1.
END = 0
# A long run is looked up by the rarest of its last few windows. More cost more than they save.
WINDOWS = 16


class Index:
    """Every position of a text, sorted by the window of tokens that starts there.

    A window is as many tokens as fit into a 64-bit key beside the position, so the occurrences
    of a short run are one range of the keys, and those of a longer run lie within one.
    """

    def __init__(self, text: Tokens) -> None:
        """Index numbered tokens that begin and end with END."""
        self.text = text
        self._token_bits = int(text.max()).bit_length()
        self._position_bits = len(text).bit_length()
        self._position_mask = (1 << self._position_bits) - 1
        self._width = (64 - self._position_bits) // self._token_bits
        self._keys = self._pack(np.pad(text, (0, self._width - 1)), self._width)
        self._keys |= np.arange(len(text), dtype=np.uint32)
        self._keys.sort()

    def draw(self, run: Tokens, chance: Random, *, continued: bool) -> int | None:
        """The position just after an occurrence of the run, each as likely as the next.

        If `continued`, an occurrence at a sample's end does not count. None if there is none.
        """
        keys, offset = self._candidates(run)
        while len(keys):
            start = (int(keys[chance.randrange(len(keys))]) & self._position_mask) - offset
            end = start + len(run)
            # A wrong draw rules out every candidate that is wrong in the same place.
            if start < 0 or end >= len(self.text):
                starts = self._starts(keys, offset)
                keys = keys[(starts >= 0) & (starts + len(run) < len(self.text))]
            elif len(wrong := (self.text[start:end] != run).nonzero()[0]):
                found = self.text.take(self._starts(keys, offset) + wrong[-1], mode="clip")
                keys = keys[found == run[wrong[-1]]]
            elif continued and self.text[end] == END:
                found = self.text.take(self._starts(keys, offset) + len(run), mode="clip")
                keys = keys[found != END]
            else:
                return end
        return None

    def _candidates(self, run: Tokens) -> tuple[NDArray[np.uint64], int]:
        """The keys of a rare window of the run, and how far into the run that window starts."""
        if not len(run):
            return self._keys, 0
        width = min(len(run), self._width)
        skipped = max(0, len(run) - width + 1 - WINDOWS)
        lowest = self._pack(run[skipped:], width)
        highest = lowest | ((1 << self._bits_after(width)) - 1)
        firsts, lasts = self._keys.searchsorted(lowest), self._keys.searchsorted(highest, "right")
        rarest = int((lasts - firsts).argmin())
        return self._keys[firsts[rarest] : lasts[rarest]], skipped + rarest

    def _pack(self, tokens: Tokens, width: int) -> NDArray[np.uint64]:
        """For each window of `width` tokens, the lowest key that begins with it."""
        count = len(tokens) - width + 1
        keys = tokens[:count].astype(np.uint64)
        for place in range(1, width):
            keys <<= self._token_bits
            keys |= tokens[place : place + count]
        keys <<= self._bits_after(width)
        return keys

    def _bits_after(self, width: int) -> int:
        return (self._width - width) * self._token_bits + self._position_bits

    def _starts(self, keys: NDArray[np.uint64], offset: int) -> NDArray[np.int64]:
        return (keys & self._position_mask).view(np.int64) - offset
