"""NB-SVM: a support vector machine on features scaled by naive Bayes, plus naive Bayes."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from models.ngram import views
from models.ngram.alphabet import Mask
from models.ngram.features import Features, Table, batches, unit_values
from models.ngram.scorer import Scorer, round_scales, squared
from models.ngram.solver import descend

# Additive smoothing, in texts, so that a feature seen with one label only has a finite ratio.
SMOOTHING = 0.2
# Added to the size of a feature's log-count ratio, so that the SVM can still use a neutral one.
RATIO_FLOOR = 0.2
# The scale of a feature never seen, over that of one seen once. Strange texts score nearer zero.
UNSEEN_SCALE = 1.2
# Naive Bayes's mean part in a margin. The SVM wins on short texts, and Bayes where mail drifts.
BAYES_SHARE = 0.7
# Enough texts to measure that mean on.
_SAMPLE_TEXTS = 400


def count(rows: Sequence[Features]) -> Table:
    """For each bucket, how many of the texts have it."""
    counts = np.zeros(views.BUCKETS, np.float32)
    for batch in batches(rows):
        np.add.at(counts, batch.buckets(), np.float32(1))
    return counts


def fit(
    rows: Sequence[Features], truth: Mask, hard: Mask, passes: int, inside: Table, everywhere: Table
) -> Scorer:
    """A scorer of margins, given the `count` of the rows with the label and of all the rows.

    Only the `hard` rows are candidates for support vectors.
    """
    seen = np.flatnonzero(everywhere > 0)
    texts = everywhere.take(seen)
    ratios = _log_count_ratios(
        inside.take(seen), texts, seen.searchsorted(views.STARTS[1:]).tolist()
    )
    idf = np.log((len(rows) + 1) / (texts + 1)) + 1
    strength = np.abs(ratios) + RATIO_FLOOR
    own_scales = np.sqrt(idf * strength * np.sqrt(strength))
    rarest = own_scales.compress(texts == texts.min())
    scales = round_scales(UNSEEN_SCALE * rarest.mean(keepdims=True)).repeat(views.BUCKETS)
    scales[seen] = round_scales(own_scales)
    squares = squared(scales)

    weights = np.zeros(views.BUCKETS, np.float32)
    weights[seen] = ratios * own_scales
    bayes_size = _mean_size(weights, squares, rows[:: len(rows) // _SAMPLE_TEXTS + 1])
    weights *= BAYES_SHARE / bayes_size if bayes_size > 1e-3 else 0
    svm = np.zeros_like(weights)
    descend(svm, squares, list(compress(rows, hard)), truth[hard], passes)
    weights += svm
    return Scorer.rounding(weights, scales)


def _log_count_ratios(inside: Table, everywhere: Table, view_starts: list[int]) -> Table:
    """The log of how much likelier each feature is with the label than without, within its view."""
    yes, no = inside + SMOOTHING, everywhere - inside + SMOOTHING
    for side in (yes, no):
        for view in np.split(side, view_starts):
            view /= view.sum()
    ratios: Table = np.log(yes / no)
    return ratios


def _mean_size(weights: Table, squares: Table, rows: Sequence[Features]) -> float:
    total = 0.0
    for batch in batches(rows):
        buckets = batch.buckets()
        values = unit_values(batch.counts, batch.totals(squares.take(buckets)))
        total += np.abs((values * batch.totals(weights.take(buckets))).sum(axis=1)).sum()
    return float(total) / len(rows)
