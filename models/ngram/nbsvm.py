"""NB-SVM: a support vector machine on features scaled by naive Bayes, plus naive Bayes."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.ngram import views
from models.ngram.features import Features, Indices, Table, batches
from models.ngram.plans import Plan
from models.ngram.scorer import (
    Scales,
    Scorer,
    for_every_label,
    round_scales,
    rounding_step,
    squared,
    whole_values,
)
from models.ngram.solver import MARGIN, Examples, descend, row_numbers
from models.ngram.weights import Entries, store

# Additive smoothing, in texts, so that a feature seen with one label only has a finite ratio.
# This is for two labels, and it shrinks with the root of their number.
SMOOTHING = 0.2
# Added to a feature's log-count ratio, so that the SVM can still use a neutral one.
RATIO_FLOOR = 0.2
# A feature's scale is its ratio times this power of its inverse document frequency.
IDF_POWER = 0.25
# The scale of a feature never seen, over that of one seen once. Strange texts score nearer zero.
UNSEEN_SCALE = 1.2
# Enough texts to measure Bayes's mean lead on.
_SAMPLE_TEXTS = 300
# Training holds a number for each label and feature. It may hold this many, or so many for each
# feature of each text if that is more. Beyond that, the rarest features count as never seen.
MIN_CELLS, CELLS_PER_OCCURRENCE = 30_000_000, 16
# The model keeps this many weights, or one for each feature of each text if that is more.
# Dropping the slightest weights beyond that costs no accuracy.
MIN_WEIGHTS = 500_000
# Weights sampled to find the slightest: a few megabytes.
_SAMPLE_WEIGHTS = 2_000_000


@frozen(eq=False)
class Tally:
    """Some buckets, and in how many texts of one label each occurs."""

    label: int
    buckets: Indices
    texts: Table


def tally(rows: Sequence[Features], labels: Indices) -> Iterator[Tally]:
    """The counts of the rows' features, for each label."""
    texts = np.zeros(views.BUCKETS, np.float32)
    for label in np.flatnonzero(np.bincount(labels)).tolist():
        for batch in batches([rows[i] for i in np.flatnonzero(labels == label).tolist()]):
            np.add.at(texts, batch.buckets.astype(np.intp), np.float32(1))
        buckets = np.flatnonzero(texts > 0)
        yield Tally(label, buckets, texts.take(buckets))
        texts[buckets] = 0


def fit(
    rows: Sequence[Features],
    label_count: int,
    plan: Plan,
    tallies: Sequence[Tally],
    candidates: Sequence[Features],
    labels: Indices,
    passes: int,
) -> Scorer:
    """A scorer of margins, given the rows' `tally`. The SVM fits the labelled `candidates`."""
    occurrences = sum(len(row.buckets) for row in rows)
    most = max(MIN_CELLS, CELLS_PER_OCCURRENCE * occurrences) // label_count
    seen, texts = _commonest(tallies, most)
    row_of = row_numbers(seen)
    likelihoods = _likelihoods(tallies, label_count, seen, row_of)
    scales = _scales(likelihoods, seen, texts, len(rows))
    # The last row, of the features that count as never seen, has no scale and so stays at zero.
    squares = np.append(squared(scales.take(seen)), np.float32(0))

    bayes = np.log(likelihoods, out=likelihoods)
    if label_count == 2:
        bayes = bayes[1:] - bayes[:1]
    bayes = np.multiply(bayes.T, np.sqrt(squares)[:, None], order="C")
    del likelihoods
    lead = _mean_lead(bayes, row_of, scales, rows[:: len(rows) // _SAMPLE_TEXTS + 1])
    table: Table = bayes * _factor(plan.bayes_before, lead)
    if candidates:
        examples = Examples(candidates, whole_values(candidates, scales), labels)
        descend(table, row_of, squares, examples, passes)
    bayes *= _factor(plan.bayes_after, lead)
    table += bayes
    del bayes

    step, width = rounding_step(table), len(table[0])
    table /= step
    weights = np.rint(table, out=table)[:-1].astype(np.int16)
    del table
    _prune(weights, texts, max(MIN_WEIGHTS, occurrences))
    return Scorer(store(Entries.of(seen, weights), width), scales, step, np.zeros(width))


def _commonest(tallies: Sequence[Tally], most: int) -> tuple[Indices, Table]:
    """In order, at most that many buckets that occur, and the number of texts that have each."""
    texts = np.zeros(views.BUCKETS, np.float32)
    for each in tallies:
        np.add.at(texts, each.buckets, each.texts)
    seen = np.flatnonzero(texts > 0)
    if len(seen) > most:
        seen = np.sort(seen[np.argsort(-texts[seen], kind="stable")[:most]])
    return seen, texts.take(seen)


def _likelihoods(
    tallies: Sequence[Tally], label_count: int, seen: Indices, row_of: NDArray[np.int32]
) -> Table:
    """By label and row, a feature's share of its view, in units that make an absent one about 1."""
    smoothing = SMOOTHING * (2 / label_count) ** 0.5
    counts = np.ones((label_count, len(seen) + 1), np.float32)
    for each in tallies:
        np.add.at(counts[each.label], row_of.take(each.buckets), each.texts / smoothing)
    for view in np.split(counts[:, :-1], seen.searchsorted(views.STARTS[1:]), axis=1):
        if view.size:
            totals = view.sum(axis=1, keepdims=True)
            view *= np.median(totals) / totals
    return counts


def _scales(likelihoods: Table, seen: Indices, texts: Table, text_count: int) -> Scales:
    """Each bucket's scale: large if it is rare, and far likelier with one label than the others."""
    highest = likelihoods[:, :-1].max(axis=0)
    others = (likelihoods[:, :-1].sum(axis=0, dtype=float) - highest) / (len(likelihoods) - 1)
    ratios = np.log(highest / others.astype(np.float32))
    idf = np.log((text_count + 1) / (texts + 1)) + 1
    own = (ratios + RATIO_FLOOR) * idf**IDF_POWER
    rarest = own.compress(texts == texts.min())
    scales = np.full(views.BUCKETS, round_scales(UNSEEN_SCALE * rarest.mean()))
    scales[seen] = round_scales(own)
    return scales


def _mean_lead(
    weights: Table, row_of: NDArray[np.int32], scales: Scales, rows: Sequence[Features]
) -> float:
    """How far, in the mean, these weights put a text's best label ahead of the next."""
    scores = [
        row.spread(values[None]) @ weights.take(row_of.take(row.buckets), axis=0)
        for row, values in zip(rows, whole_values(rows, scales), strict=True)
    ]
    ranked = np.sort(for_every_label(np.array(scores)))
    return float((ranked[:, -1] - ranked[:, -2]).mean())


def _factor(share: float, lead: float) -> np.float32:
    """What turns a mean lead into that share of the SVM's margin."""
    return np.float32(share * MARGIN / lead if lead > 1e-3 else 0)


def _prune(weights: NDArray[np.int16], texts: Table, most: int) -> None:
    """Zero all but about that many weights. A common feature's weight matters more."""
    if weights.size > most:
        reach = np.sqrt(texts)[:, None]
        sample = slice(None, None, weights.size // _SAMPLE_WEIGHTS + 1)
        least = np.quantile(np.abs(weights[sample]) * reach[sample], 1 - most / weights.size)
        weights *= np.abs(weights) > least / reach
