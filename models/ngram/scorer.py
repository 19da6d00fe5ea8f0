"""A linear model in whole numbers: a scale for each bucket, and its weight for each label."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from models.ngram.calibration import SHARPNESS
from models.ngram.features import Features, Floats, Indices, Table, batches, unit_values
from models.ngram.solver import Examples, descend, row_numbers
from models.ngram.views import BUCKETS
from models.ngram.weights import Entries, Weights, store

Scales = NDArray[np.uint8]

# A scale of 1 is stored as this. Scales reach about 16, and have a byte.
SCALE_UNIT = 16
# Learning pushes the log odds of each example's label this far, well past any cautious cut-off.
TARGET_LOG_ODDS = 8.0
# Passes of the solver: enough for a correction to win against the examples that resemble it.
_PASSES = 12
# Weights looked up at once, which bounds the memory that scoring takes at any number of labels.
MAX_LOOKUPS = 4_000_000


@frozen(eq=False)
class Scorer:
    """Gives scores, a column for each label. Its sums are of whole numbers, so exact anywhere.

    Of two labels, one column speaks for the second, and the first's score is its opposite.
    """

    weights: Weights
    scales: Scales
    #: The score of one unit of weight.
    step: float
    biases: Floats

    def scores(self, features: Features, by_opening: bool) -> Floats:
        """The scores by text, opening and column. The last or only opening is the whole text."""
        texts, numbers = len(features.counts), len(features.buckets) + features.counts.size
        if numbers * self.weights.width > MAX_LOOKUPS and texts > 1:
            halves = features.split(-(-texts // 2))
            return np.concatenate([self.scores(half, by_opening) for half in halves])
        buckets = features.buckets.astype(np.intp)
        by_zone = (
            features.totals(self.weights.take(buckets)),
            features.totals(_squares(self.scales.take(buckets))),
            features.counts,
        )
        sums, squares, counts = (
            each.cumsum(axis=1) if by_opening else each.sum(axis=1, keepdims=True)
            for each in by_zone
        )
        sums *= unit_values(counts, squares / SCALE_UNIT**2)[..., None]
        scores: Floats = sums.sum(axis=2) * self.step + self.biases
        return scores

    def by_view(self, features: Features) -> Floats:
        """What each view adds to the scores of whole texts, by text, view and column."""
        sums: Floats = features.totals(self.weights.take(features.buckets)).sum(axis=1)
        return sums * (feature_values(features, self.scales) * self.step)[..., None]

    def parts(self, features: Features) -> Floats:
        """What each feature adds to its text's scores, by feature and column."""
        values = features.spread(feature_values(features, self.scales)) * self.step
        parts: Floats = values[:, None] * self.weights.take(features.buckets)
        return parts

    def leads(self, buckets: Indices, label: int) -> Floats:
        """The buckets' weights for a label, as a `lead` over its best rival, in units of `step`."""
        size = MAX_LOOKUPS // self.weights.width
        rows = (self.weights.take(buckets[i : i + size]) for i in range(0, len(buckets), size))
        return np.concatenate([lead(each, label) for each in rows])

    def calibrated(self, slope: float, biases: Floats) -> Scorer:
        """This scorer of margins, with each margin multiplied by `slope` and its bias added."""
        return evolve(self, step=self.step * slope, biases=biases)

    def updated(self, rows: Sequence[Features], labels: Indices) -> Scorer:
        """The nearest scorer that is sure of the rows' labels."""
        is_touched = np.zeros(BUCKETS, np.bool_)
        for batch in batches(rows):
            is_touched[batch.buckets] = True
        touched = np.flatnonzero(is_touched)
        table = self.weights.take(touched) * np.float32(self.step / TARGET_LOG_ODDS)
        biases = self.biases / TARGET_LOG_ODDS
        examples = Examples(rows, whole_values(rows, self.scales), labels)
        descend(
            table, row_numbers(touched), squared(self.scales[touched]), examples, _PASSES, biases
        )

        table *= TARGET_LOG_ODDS / self.step
        old = self.weights.entries()
        kept = ~is_touched.take(old.buckets)
        # Weights that have outgrown their bits are all halved, as often as it takes.
        growth = max(rounding_step(table), 1.0)
        new = Entries.of(touched, np.rint(table / growth).astype(np.int16))
        old_values = np.rint(old.values[kept] / growth).astype(np.int16)
        buckets = np.concatenate([old.buckets[kept], new.buckets])
        order = buckets.argsort(kind="stable")
        entries = Entries(
            buckets[order],
            np.concatenate([old.columns[kept], new.columns])[order],
            np.concatenate([old_values, new.values])[order],
        )
        return evolve(self, weights=store(entries, self.weights.width), step=self.step * growth)


def for_every_label(columns: Floats) -> Floats:
    """Scores by column, along the last axis, as scores by label."""
    return np.concatenate([-columns, columns], axis=-1) if columns.shape[-1] == 1 else columns


def lead(scores: NDArray[Any], label: int) -> Floats:
    """A label's log odds against its best rival, from scores by column or label (the last axis)."""
    if scores.shape[-1] == 1:
        own: Floats = scores[..., 0] * (1.0 if label else -1.0)
        return own
    if scores.shape[-1] == 2:
        rival = scores[..., 1 - label]
    else:
        rival = np.delete(scores, label, axis=-1).max(axis=-1)
    odds: Floats = scores[..., label] * SHARPNESS - rival * SHARPNESS
    return odds


def feature_values(features: Features, scales: Scales) -> Floats:
    """The factor on each feature's weight in a whole text, by text and view."""
    squares = features.totals(_squares(scales.take(features.buckets))).sum(axis=1)
    return unit_values(features.counts.sum(axis=1), squares / SCALE_UNIT**2)


def whole_values(rows: Sequence[Features], scales: Scales) -> Table:
    """The `feature_values` of single texts."""
    return np.concatenate([feature_values(b, scales) for b in batches(rows)], dtype=np.float32)


def rounding_step(table: Table) -> float:
    """The power of two in whose units the table's largest number takes 14 bits."""
    return 2.0 ** (math.frexp(max(table.max(), -table.min()))[1] - 14)


def round_scales(scales: Table) -> Scales:
    """Scales as a scorer holds them."""
    return np.rint(scales * SCALE_UNIT).clip(1, 255).astype(np.uint8)


def squared(scales: Scales) -> Table:
    """The squares of the scales that a scorer holds."""
    squares: Table = np.square(scales * np.float32(1 / SCALE_UNIT))
    return squares


def _squares(scales: Scales) -> NDArray[np.int32]:
    squares: NDArray[np.int32] = np.square(scales, dtype=np.int32)
    return squares
