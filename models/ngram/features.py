"""The features of several texts, laid out for quick sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.ngram.alphabet import Codes, Mask
from models.ngram.views import WEIGHTS, ZONES

Floats = NDArray[np.float64]
Table = NDArray[np.float32]
Indices = NDArray[np.intp]
_T = TypeVar("_T")

# Characters or features handled at once: enough to pay for a numpy call, few enough for the cache.
CHUNK = 100_000


@frozen(eq=False)
class Features:
    """The buckets of one text or more, end to end, in order of text, zone and view.

    A feature belongs to the zone of the text in which it first occurs. `counts` says how many
    there are, by text, zone and view.
    """

    buckets: Codes
    counts: NDArray[np.int16]

    @classmethod
    def join(cls, parts: Sequence[Features]) -> Features:
        buckets = np.concatenate([part.buckets for part in parts])
        return cls(buckets, np.concatenate([part.counts for part in parts]))

    def split(self, texts: int = 1) -> list[Features]:
        """The same features, that many texts at a time."""
        ends = [0, *self.sizes().cumsum().tolist()]
        firsts = [*range(0, len(self.counts), texts), len(self.counts)]
        return [
            Features(self.buckets[ends[a] : ends[b]], self.counts[a:b]) for a, b in pairwise(firsts)
        ]

    def sizes(self) -> Indices:
        """The number of each text's features."""
        sizes: Indices = self.counts.sum(axis=(1, 2))
        return sizes

    def totals(self, amounts: NDArray[Any]) -> Floats:
        """Add up a whole number, or a row of them, for each feature: by text, zone and view."""
        counts = self.counts.ravel()
        (filled,) = counts.nonzero()
        starts = (counts.cumsum() - counts).take(filled)
        sums = np.zeros((len(counts), *amounts.shape[1:]))
        sums[filled] = np.add.reduceat(amounts, starts, dtype=np.int32)
        return sums.reshape(self.counts.shape + amounts.shape[1:])

    def spread(self, amounts: NDArray[Any]) -> NDArray[Any]:
        """Give each feature the amount of its text and view."""
        return amounts.repeat(ZONES, axis=0).repeat(self.counts.ravel())

    def only(self, views: Mask) -> Features:
        """What is left of the features in these views, and in the last, which is never empty."""
        kept = np.append(views[:-1], True)
        chosen = np.broadcast_to(kept, self.counts.shape).repeat(self.counts.ravel())
        return Features(self.buckets.compress(chosen), self.counts * kept)

    def opening(self, zone: int) -> Features:
        """What is left of a single text if it is read only to the end of that zone."""
        counts = self.counts.copy()
        counts[:, zone + 1 :] = 0
        return Features(self.buckets[: counts.sum()], counts)


def unit_values(counts: Indices, squared_scales: Floats) -> Floats:
    """The factor on each view's features: it gives the view its weight, the text unit length."""
    values = WEIGHTS * (counts > 0) / np.sqrt(np.maximum(counts, 1))
    unit: Floats = values / np.sqrt((values * values * squared_scales).sum(-1, keepdims=True))
    return unit


def chunks(items: Sequence[_T], sizes: Sequence[int], room: int = CHUNK) -> Iterator[Sequence[_T]]:
    """The items in order, in runs whose sizes add up to about `room`."""
    start = total = 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= room or end == len(items):
            yield items[start:end]
            start, total = end, 0


def batches(rows: Sequence[Features], room: int = CHUNK) -> Iterator[Features]:
    """Single texts' features, joined about `room` at a time."""
    return map(Features.join, chunks(rows, [len(row.buckets) for row in rows], room))
