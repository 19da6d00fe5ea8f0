"""Training with cross-validation, which calibrates the odds and shows how far to trust them."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from attrs import evolve

from models.ngram.alphabet import Mask
from models.ngram.calibration import platt_scaling
from models.ngram.features import Features, Floats, Indices, batches
from models.ngram.nbsvm import count, fit
from models.ngram.scorer import Scorer
from models.ngram.views import PAIRS, VIEWS, ZONE_BITS, ZONES

# Examples -> folds, from that many up. Many can spare half for testing, which is quicker.
FOLDS = {0: 5, 500: 3, 4000: 2}
# Each fold takes this many runs of similar examples, so that the folds resemble each other.
_RUNS = 8
# Enough hashes to tell apart texts that share only a common pair of words.
_MINHASH_SIZE = 3
# An example with this margin when held out would hardly be a support vector, and is passed over.
EASY_MARGIN = 1.6
# Solving exactly is no more accurate on new texts than these few passes.
PASSES, FOLD_PASSES = 4, 2


def train(
    rows: Sequence[Features], labels: Indices, wanted: Sequence[int]
) -> Iterator[tuple[Scorer, Floats]]:
    """For each wanted label, its scorer, and the held-out log odds by opening and example."""
    folds = _folds(rows, labels)
    everywhere = [count(list(compress(rows, fold))) for fold in folds]
    all_everywhere = np.sum(everywhere, axis=0)
    for label in wanted:
        truth = labels == label
        inside = [count(list(compress(rows, fold & truth))) for fold in folds]
        all_inside = np.sum(inside, axis=0)
        margins, tested = np.zeros((ZONES, len(rows))), np.zeros(len(rows), np.bool_)
        for fold, its_inside, its_everywhere in zip(folds, inside, everywhere, strict=True):
            if 0 < truth[~fold].sum() < (~fold).sum():
                counts = all_inside - its_inside, all_everywhere - its_everywhere
                rest = list(compress(rows, ~fold))
                scorer = fit(rest, truth[~fold], np.full(len(rest), True), FOLD_PASSES, *counts)
                held_out = batches(list(compress(rows, fold)))
                margins[:, fold] = np.hstack([scorer.log_odds(batch) for batch in held_out])
                tested |= fold
        slope, bias = platt_scaling(margins[-1, tested], truth[tested])
        leads = np.where(truth, margins[-1], -margins[-1])
        hard = leads <= max(
            EASY_MARGIN, leads[truth].min(), leads[~truth].min()
        )  # Some of either side.
        scorer = fit(rows, truth, hard, PASSES, all_inside, all_everywhere)
        yield evolve(scorer, step=scorer.step * slope, bias=bias), margins * slope + bias


def _folds(rows: Sequence[Features], labels: Indices) -> list[Mask]:
    """Parts with a like share of each label, in which near-duplicates tend to stay together."""
    parts = FOLDS[max(size for size in FOLDS if size <= len(rows))]
    numbers = np.zeros(len(rows), np.intp)
    for label in range(labels.max() + 1):
        members = sorted(np.flatnonzero(labels == label).tolist(), key=lambda i: _minhash(rows[i]))
        run = len(members) // (parts * _RUNS) + 1
        numbers[members] = np.arange(len(members)) // run % parts
    return [numbers == number for number in range(numbers.max() + 1)]


def _minhash(row: Features) -> list[int]:
    """The lowest hashes of a text's word pairs. Texts share them as far as they share pairs."""
    start = sum(row.counts[0].tolist()[: VIEWS.index(PAIRS)])
    return [key >> ZONE_BITS for key in row.keys[start : start + _MINHASH_SIZE].tolist()]
