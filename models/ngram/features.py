"""The features of several texts, laid out for quick sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.ngram.views import VIEWS, WEIGHTS, ZONE_BITS, ZONES

Floats = NDArray[np.float64]
Table = NDArray[np.float32]
Indices = NDArray[np.intp]
_T = TypeVar("_T")

# Characters or features handled at once: enough to pay for a numpy call, few enough for the cache.
CHUNK = 100_000


@frozen(eq=False)
class Features:
    """The features of one text or more, end to end, in order of text, view and bucket.

    A key is a bucket, followed by the zone of the text in which that feature first occurs.
    `counts` has a line for each text and a column for each view.
    """

    keys: NDArray[np.integer[Any]]
    counts: Indices

    @classmethod
    def join(cls, parts: Sequence[Features]) -> Features:
        keys = np.concatenate([part.keys for part in parts])
        return cls(keys, np.concatenate([part.counts for part in parts]))

    def split(self) -> list[Features]:
        """One `Features` for each text."""
        spans = pairwise([0, *self.counts.sum(axis=1).cumsum().tolist()])
        return [Features(self.keys[a:b], self.counts[i : i + 1]) for i, (a, b) in enumerate(spans)]

    def buckets(self) -> Indices:
        return (self.keys >> ZONE_BITS).astype(np.intp)

    def totals(self, amounts: NDArray[Any]) -> Floats:
        """Add up an amount for each feature, by text and view. Meaningless for an empty view."""
        counts = self.counts.ravel()
        sums: Floats = np.add.reduceat(amounts, counts.cumsum() - counts)
        return sums.reshape(self.counts.shape)

    def running_totals(self, *amounts: NDArray[Any] | None) -> list[Floats]:
        """For each of `amounts`, its totals by opening, text and view. None counts the features."""
        size = self.counts.size
        cells = np.arange(size).repeat(self.counts.ravel())
        cells += (self.keys & ZONES - 1) * np.uint32(size)
        by_zone = (np.bincount(cells, each, ZONES * size) for each in amounts)
        return [each.reshape(ZONES, -1, len(VIEWS)).cumsum(axis=0, dtype=float) for each in by_zone]

    def opening(self, zone: int) -> Features:
        """What is left if the texts are read only to the end of that zone."""
        kept = (self.keys & ZONES - 1) <= zone
        return Features(self.keys[kept], self.running_totals(None)[0][zone].astype(np.intp))


def unit_values(counts: Floats | Indices, squared_scales: Floats) -> Floats:
    """The factor on each view's features: it gives the view its weight, the text unit length."""
    values = WEIGHTS * (counts > 0) / np.sqrt(np.maximum(counts, 1))
    unit: Floats = values / np.sqrt((values * values * squared_scales).sum(-1, keepdims=True))
    return unit


def chunks(items: Sequence[_T], sizes: Sequence[int]) -> Iterator[Sequence[_T]]:
    """The items in order, in runs whose sizes add up to about CHUNK."""
    start = total = 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= CHUNK or end == len(items):
            yield items[start:end]
            start, total = end, 0


def batches(rows: Sequence[Features]) -> Iterator[Features]:
    """Single texts' features, joined a cache-full at a time."""
    return map(Features.join, chunks(rows, [len(row.keys) for row in rows]))
