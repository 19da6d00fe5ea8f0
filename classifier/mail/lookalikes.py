"""Finding the corrected mail that a new one resembles, by one-permutation MinHash.

One correction is too little to train a model on, but enough to know the next mail of its kind.
"""

import re
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from classifier.core.email import Email

# The characters that are compared: enough to tell mails apart, and few enough to be quick.
_WINDOW = 2000
# A shingle is a run of this many bytes, which is about a word and a half.
_SHINGLE_BYTES = 8
# With 2 ** 7 bins, the estimate of a Jaccard similarity is good to about 0.04.
_BIN_BITS = 7
# The Jaccard similarity from which mails are alike. Below it, a mailing list's footer is enough
# to make a short ham look like a spam that came through the same list.
_ALIKE = 0.5
# The same for mails of one sender, such as a newsletter's issues, which share only their frame.
_ALIKE_FROM_ONE_SENDER = 0.15
# An odd multiplier with well-spread bits.
_MIX = np.uint64(0x9E3779B97F4A7C15)

_BINS = 1 << _BIN_BITS
_BIN_STARTS = np.arange(_BINS, dtype=np.uint64) << np.uint64(64 - _BIN_BITS)
# Stores keep sketches, so this layout and the constants that fill it are part of their format.
_SKETCH = np.dtype([("sender", "<u4"), ("bins", "<u2", _BINS)])
_ADDRESS = re.compile(r"[^\s<>\"]{1,64}@[^\s<>\"]{1,255}")
# Order numbers, prices and dates change from one mail of a kind to the next.
_SAME_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)


def sketch(email: Email) -> bytes:
    """A fingerprint of the mail's sender, subject and text, from which no text can be read."""
    return _sketch(email).tobytes()


class Lookalikes:
    """Corrected mails, each as its label and its `sketch`, the newest first."""

    def __init__(self, corrections: Iterable[tuple[str, bytes]]) -> None:
        rows = list(corrections)
        self._labels = [label for label, _ in rows]
        self._sketches = np.frombuffer(b"".join(each for _, each in rows), _SKETCH)

    def label_of(self, email: Email) -> str | None:
        """The label of the correction that is most like the mail, or None if none is alike."""
        if not self._labels:
            return None
        new = _sketch(email)
        known, filled = self._sketches["bins"], new["bins"] != 0
        agreeing = ((known == new["bins"]) & filled).sum(axis=1)
        similarity = agreeing / np.maximum(((known != 0) | filled).sum(axis=1), 1)
        one_sender = (self._sketches["sender"] == new["sender"]) & (new["sender"] != 0)
        similarity[similarity < np.where(one_sender, _ALIKE_FROM_ONE_SENDER, _ALIKE)] = 0
        return self._labels[similarity.argmax()] if similarity.any() else None


def _sketch(email: Email) -> NDArray[np.void]:
    """The sender's hash, and each bin's least hash of a shingle. Zero stands for none."""
    sender, _, text = email.content[:_WINDOW].lower().partition("\n")
    addresses = _ADDRESS.findall(sender)
    result = np.zeros((), _SKETCH)
    if addresses:
        result["sender"] = zlib.crc32(addresses[-1].encode(errors="replace"))
    else:
        text = f"{sender} {text}"
    data = b" ".join(text.encode(errors="replace").translate(_SAME_DIGITS).split())
    count = len(data) - _SHINGLE_BYTES + 1
    if count > 0:
        hashes = np.ndarray(count, "<u8", data, strides=(1,)) * _MIX
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIX
        hashes.sort()
        least = hashes.take(hashes.searchsorted(_BIN_STARTS), mode="clip")
        in_bin = (least ^ _BIN_STARTS) < _BIN_STARTS[1]
        result["bins"] = (least >> np.uint64(24) | np.uint64(1)).astype(np.uint16) * in_bin
    return result
