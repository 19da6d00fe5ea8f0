"""Finds a random occurrence of any run of tokens, in memory that does not depend on its length."""

from bisect import bisect_left
from random import Random

import numpy as np
from numpy.typing import NDArray

#: The number that stands before and after each sample. Tokens are numbered from 1.
END = 0
# A long run is looked up by the rarest of its last windows. More cost more than they save.
WINDOWS = 16
# A window with no more occurrences than this is rare enough to stop looking.
RARE_OCCURRENCES = 8

Keys = NDArray[np.uint64]


class Index:
    """Every position of a text, sorted by the window of tokens that starts there.

    A window is as many tokens as fit into a 64-bit key beside the position, so the occurrences
    of a short run are one range of the keys, and those of a longer run lie within one.
    """

    def __init__(self, text: NDArray[np.uint32]) -> None:
        """Index numbered tokens that begin and end with END."""
        #: The same tokens. Taken one at a time, a memoryview is much faster than an array.
        self.text = text.data
        self._token_bits = int(text.max()).bit_length()
        self._position_bits = len(text).bit_length()
        self._position_mask = (1 << self._position_bits) - 1
        self._width = (64 - self._position_bits) // self._token_bits
        self._keys: Keys = np.zeros(len(text), np.uint64)
        for place in range(self._width):
            self._keys <<= self._token_bits
            self._keys[: len(text[place:])] |= text[place:]
        self._keys <<= self._position_bits
        self._keys |= np.arange(len(text), dtype=np.uint32)
        self._keys.sort()
        self._sorted = self._keys.data

    def draw(self, run: list[int], chance: Random, *, continued: bool) -> int | None:
        """The position just after an occurrence of the run, each as likely as the next.

        If `continued`, an occurrence at a sample's end does not count. None if there is none.
        """
        keys, offset = self._candidates(run)
        while len(keys):
            start = (keys.item(chance.randrange(len(keys))) & self._position_mask) - offset
            end = start + len(run)
            found = self.text[max(start, 0) : end].tolist()
            # A wrong draw rules out every candidate that is wrong in the same place.
            if found != run:
                place = next(i for i, token in enumerate(run) if found[i] != token)
                keys = keys[self._tokens_at(keys, place - offset) == run[place]]
            elif continued and self.text[end] == END:
                keys = keys[self._tokens_at(keys, len(run) - offset) != END]
            else:
                return end
        return None

    def _candidates(self, run: list[int]) -> tuple[Keys, int]:
        """The keys of a rare window of the run, and how far into the run that window starts."""
        last = len(run) - self._width
        if last <= 0:
            return self._beginning_with(run), 0
        rarest = self._keys, 0
        for offset in [*range(last, 0, -self._width)[: WINDOWS - 1], 0]:
            keys = self._beginning_with(run[offset : offset + self._width])
            if len(keys) < len(rarest[0]):
                rarest = keys, offset
            if len(keys) <= RARE_OCCURRENCES:
                break
        return rarest

    def _beginning_with(self, window: list[int]) -> Keys:
        prefix = 0
        for token in window:
            prefix = prefix << self._token_bits | token
        rest = (self._width - len(window)) * self._token_bits + self._position_bits
        first = bisect_left(self._sorted, prefix << rest)
        return self._keys[first : bisect_left(self._sorted, (prefix + 1) << rest, first)]

    def _tokens_at(self, keys: Keys, distance: int) -> NDArray[np.uint32]:
        """The token this far from each key's position, or END if that is outside the text."""
        positions = (keys & self._position_mask).view(np.int64) + distance
        tokens: NDArray[np.uint32] = np.asarray(self.text).take(positions, mode="clip")
        return tokens
