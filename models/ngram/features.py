"""Texts as sets of hashed n-grams."""

import numpy as np
from numpy.typing import NDArray

from classifier.email import Email

BITS = 19
BUCKETS = 1 << BITS
# Enough of a text to tell what it is.
WINDOW = 3000
_MIX = np.uint32(0x9E3779B1)

Row = NDArray[np.uint32]


def _grams(text: str, orders: tuple[int, ...], seed: int) -> list[Row]:
    codes = np.frombuffer(f" {text[:WINDOW]} ".encode(errors="replace"), np.uint8)
    hashes = np.full(len(codes) + 1, seed, np.uint32)
    found = []
    for order in range(1, max(orders) + 1):
        hashes = (hashes[:-1] + codes[order - 1 :]) * _MIX
        if order in orders:
            found.append(hashes >> np.uint32(32 - BITS))
    return found


def featurise(email: Email) -> Row:
    """The buckets of a mail's n-grams, each once."""
    grams = _grams(email.content.lower(), (1, 3, 5), 1000) + _grams(email.headers, (5,), 2000)
    row = np.sort(np.concatenate(grams))
    return row[np.append(True, row[1:] != row[:-1])]
