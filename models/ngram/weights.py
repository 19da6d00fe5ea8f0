"""Whole-number weights, with a row for each bucket and a column for each label.

One column is kept as it is. Of many columns, most entries are zero, and only the rest are kept.
"""

from __future__ import annotations

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.ngram.alphabet import Codes
from models.ngram.views import BUCKETS

Whole = NDArray[np.int16]


@frozen(eq=False)
class Entries:
    """The weights that are not zero, in order of bucket, each with its bucket and its column."""

    buckets: Codes
    columns: Codes
    values: Whole

    @classmethod
    def of(cls, buckets: Codes, rows: Whole) -> Entries:
        """The entries in the rows of these buckets."""
        places = np.flatnonzero(rows != 0)
        row, column = np.divmod(places, rows.shape[1])
        return cls(buckets.take(row), column, rows.take(places))


class Dense:
    """A single column."""

    width = 1

    def __init__(self, entries: Entries) -> None:
        self._rows = np.zeros((BUCKETS, 1), np.int16)
        self._rows.put(entries.buckets, entries.values)

    def take(self, buckets: Codes) -> Whole:
        """The rows of these buckets."""
        return self._rows.take(buckets, axis=0)

    def entries(self) -> Entries:
        buckets = np.flatnonzero(self._rows != 0)
        return Entries(buckets, np.zeros_like(buckets), self._rows.take(buckets))


class Sparse:
    """Any number of columns, as compressed sparse rows."""

    def __init__(self, entries: Entries, width: int) -> None:
        self.width = width
        self._starts = np.zeros(BUCKETS + 1, np.uint32)
        self._starts[1:] = np.bincount(entries.buckets, minlength=BUCKETS).cumsum()
        self._columns = entries.columns.astype(np.min_scalar_type(width))
        self._values = entries.values

    def take(self, buckets: Codes) -> Whole:
        """The rows of these buckets."""
        distinct, which = np.unique(buckets, return_inverse=True)
        starts = self._starts.take(distinct).astype(np.intp)
        sizes = self._starts.take(distinct + 1) - starts
        places = (starts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum())
        rows = np.zeros((len(distinct), self.width), np.int16)
        firsts = np.arange(0, rows.size, self.width).repeat(sizes)
        rows.put(firsts + self._columns.take(places), self._values.take(places))
        return rows.take(which, axis=0)

    def entries(self) -> Entries:
        buckets = np.arange(BUCKETS).repeat(np.diff(self._starts))
        return Entries(buckets, self._columns.astype(np.intp), self._values)


Weights = Dense | Sparse


def store(entries: Entries, width: int) -> Weights:
    """The entries, in the form that suits their number of columns."""
    return Dense(entries) if width == 1 else Sparse(entries, width)
