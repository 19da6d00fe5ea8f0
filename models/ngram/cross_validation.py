"""Training with cross-validation, which calibrates the scores and shows how far to trust them."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from models.ngram import augmentation, nbsvm
from models.ngram.alphabet import Mask
from models.ngram.calibration import platt_scaling
from models.ngram.features import Features, Floats, Indices, batches
from models.ngram.padding import Guard, Reading
from models.ngram.plans import plan_for
from models.ngram.prepared import Prepared
from models.ngram.scorer import Scorer, for_every_label
from models.ngram.views import PAIRS, VIEWS, WHOLE, ZONES

# Examples -> folds, from that many up. Many can spare half for testing, which is quicker.
FOLDS = {0: 5, 500: 3, 4000: 2}
# Each fold takes this many runs of similar examples, so that the folds resemble each other.
_RUNS = 8
# Enough hashes to tell apart texts that share only a common pair of words.
_MINHASH_SIZE = 3
# Passes of the solver for the folds' scorers, which need only show how good the final one is.
FOLD_PASSES = 2


@frozen(eq=False)
class Trained:
    """A calibrated scorer, and what cross-validation has shown of it."""

    scorer: Scorer
    #: What each example scores with a scorer that has not seen it.
    held_out: Reading


def train(points: Sequence[Prepared], labels: Indices, guard: Guard) -> Trained:
    """Train on labels that are numbered from 0, and read held-out texts as the guard needs."""
    rows = [point.features for point in points]
    label_count = int(labels.max()) + 1
    plan, folds = plan_for(rows, labels), _folds(rows, labels)
    tallies = [list(nbsvm.tally([rows[i] for i in fold], labels[fold])) for fold in folds]
    extras: list[augmentation.Extra] = []

    def fit(members: Indices, without: int | None, hard: Mask, passes: int) -> Scorer:
        """A scorer of the examples outside the fold `without`, whose numbers are `members`."""
        inside = set(members.tolist())
        chosen = [(i, rows[i]) for i in members[hard[members]].tolist()]
        chosen += [(i, part) for i, part in extras if i in inside]
        return nbsvm.fit(
            [rows[i] for i in members],
            label_count,
            plan,
            [each for number, fold in enumerate(tallies) if number != without for each in fold],
            [row for _, row in chosen],
            labels[[i for i, _ in chosen]],
            passes,
        )

    everyone, every = np.arange(len(rows)), np.full(len(rows), True)
    if guard.spam is not None:
        # With no example for the SVM to fit, what is left is naive Bayes.
        bayes = fit(everyone, None, ~every, 0)
        extras = augmentation.extras(points, labels, guard.spam, bayes)

    margins = np.zeros((len(rows), ZONES if guard.reads_openings else 1, label_count))
    tested = np.zeros(len(rows), np.bool_)
    scorers = []
    for number, fold in enumerate(folds):
        rest = np.delete(everyone, fold)
        known = np.bincount(labels[rest], minlength=label_count) > 0
        if known.sum() > 1:
            scorer = fit(rest, number, every, FOLD_PASSES)
            unseen = batches([rows[i] for i in fold])
            scores = [scorer.scores(batch, guard.reads_openings) for batch in unseen]
            margins[fold] = for_every_label(np.concatenate(scores))
            tested[fold] = known[labels[fold]]
            scorers.append((fold, scorer))

    slope, biases = platt_scaling(margins[tested, WHOLE], labels[tested])
    final = fit(everyone, None, _hard(margins[:, WHOLE], labels, plan.easy_lead), plan.passes)
    own_biases = biases[-final.weights.width :]
    held_out = Reading(margins * slope + for_every_label(own_biases), [])
    for fold, scorer in scorers:
        calibrated = scorer.calibrated(slope, own_biases)
        wholes = held_out.openings[fold, WHOLE]
        found = guard.parts(calibrated, [points[i] for i in fold], wholes)
        held_out.parts.extend(evolve(part, text=int(fold[part.text])) for part in found)
    return Trained(final.calibrated(slope, own_biases), held_out)


def _hard(margins: Floats, labels: Indices, easy_lead: float) -> Mask:
    """Which examples may be support vectors, by their held-out margins. Some of each label are."""
    is_own = labels[:, None] == np.arange(margins.shape[1])
    leads = margins[is_own] - margins.max(axis=1, where=~is_own, initial=-np.inf)
    least = np.full(margins.shape[1], np.inf)
    np.minimum.at(least, labels, leads)
    hard: Mask = leads <= np.maximum(least, easy_lead)[labels]
    return hard


def _folds(rows: Sequence[Features], labels: Indices) -> list[Indices]:
    """Parts with a like share of each label, in which near-duplicates tend to stay together."""
    parts = FOLDS[max(size for size in FOLDS if size <= len(rows))]
    hashes = [each for batch in batches(rows) for each in _minhashes(batch)]
    numbers = np.zeros(len(rows), np.intp)
    for label in range(labels.max() + 1):
        members = sorted(np.flatnonzero(labels == label).tolist(), key=hashes.__getitem__)
        run = len(members) // (parts * _RUNS) + 1
        numbers[members] = np.arange(len(members)) // run % parts
    return [np.flatnonzero(numbers == number) for number in range(numbers.max() + 1)]


def _minhashes(features: Features) -> list[list[int]]:
    """The lowest hashes of each text's word pairs. Texts share them as far as they share pairs."""
    view = VIEWS.index(PAIRS)
    counts = features.counts[:, :, view, None]
    ends = features.counts.cumsum().reshape(features.counts.shape)[:, :, view, None]
    # Each zone's pairs are in order, so the lowest of all are among the first few of each.
    ranks = np.arange(_MINHASH_SIZE)
    firsts = features.buckets.take(ends - counts + ranks, mode="clip")
    firsts[ranks >= counts] = np.iinfo(firsts.dtype).max
    lowest: list[list[int]] = np.sort(firsts.reshape(len(firsts), -1))[:, :_MINHASH_SIZE].tolist()
    return lowest
