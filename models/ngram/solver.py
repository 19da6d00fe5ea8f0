"""Weston and Watkins's multiclass SVM with squared hinge loss, by dual coordinate descent.

For two labels it is the ordinary support vector machine.
"""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.ngram.features import Features, Floats, Indices, Table
from models.ngram.views import BUCKETS, ZONES

# An example's own label must lead every rival by this much. Of two labels, the scores are 1 and -1.
MARGIN = 2.0
# The inverse of the cost of slack. Text is nearly separable, so little slack is needed.
RIDGE = 0.1
# In units of score. A smaller step than this is not worth taking.
TOLERANCE = 0.04
# Shrinking: an example this far beyond the margin seldom comes back, and is not visited again.
SHRINKING_MARGIN = 0.4
# An example pushes down at most this many labels, the highest. More would only cost time.
MAX_RIVALS = 8

# Rival label -> how hard an example pushes it down, and its own label up. Most rivals have none.
_Duals = dict[int, float]


@frozen(eq=False)
class Examples:
    """Single texts' features, their values by text and view, and the numbers of their labels."""

    rows: Sequence[Features]
    values: Table
    labels: Indices


def row_numbers(buckets: Indices) -> NDArray[np.int32]:
    """For every bucket, its place among these. Any other has the place after the last."""
    numbers = np.full(BUCKETS, len(buckets), np.int32)
    numbers[buckets] = np.arange(len(buckets))
    return numbers


def descend(
    table: Table,
    row_of: NDArray[np.int32],
    squared_scales: Table,
    examples: Examples,
    passes: int,
    biases: Floats | float = 0.0,
) -> None:
    """Change the weights in `table` as little as will put each example's label MARGIN ahead.

    `row_of` gives a bucket's place in `table` and in `squared_scales`.
    """
    width = table.shape[1]
    mirrored = width == 1
    labels, cell_values = examples.labels.tolist(), np.tile(examples.values, ZONES)
    duals: list[_Duals] = [{} for _ in labels]
    active = list(range(len(labels)))
    random = np.random.RandomState(0)
    for _ in range(passes):
        visiting, active, moved = random.permutation(active).tolist(), [], False
        for i in visiting:
            row, label = examples.rows[i], labels[i]
            places = row_of.take(row.buckets).astype(np.intp)
            values, current = cell_values[i].repeat(row.counts.ravel()), table.take(places, axis=0)
            scores = (values.dot(current) + biases).tolist()
            if mirrored:
                scores.insert(0, -scores[0])
            best, shortfall = _best_duals(scores, label, duals[i])
            if best or duals[i]:
                steps = _steps(duals[i], best, label)
                if max(map(abs, steps.values())) > TOLERANCE:
                    duals[i], moved = best, True
                    values *= squared_scales.take(places)
                    for column, step in [(0, steps[1])] if mirrored else steps.items():
                        table[:, column][places] = current[:, column] + step * values
            if duals[i] or shortfall > -SHRINKING_MARGIN:
                active.append(i)
        if not moved:
            break


def _best_duals(scores: list[float], label: int, duals: _Duals) -> tuple[_Duals, float]:
    """An example's best duals while all others stay, and its shortfall from the margin without any.

    Uses up `scores`.
    """
    bar = scores[label] - sum(duals.values()) - MARGIN
    scores[label] = -np.inf
    for rival, dual in duals.items():
        scores[rival] += dual
    shortfall = max(scores) - bar
    if shortfall <= 0:
        return {}, shortfall
    # The example's own label rises by the sum of the duals, which lets the lesser rivals off.
    rivals = sorted(range(len(scores)), key=scores.__getitem__)[: -MAX_RIVALS - 1 : -1]
    pushed: _Duals = {}
    total = rise = 0.0
    for rival in rivals:
        excess = scores[rival] - bar
        if excess <= rise:
            break
        pushed[rival] = excess
        total += excess
        rise = total / (len(pushed) + 1 + RIDGE)
    return {rival: (excess - rise) / (1 + RIDGE) for rival, excess in pushed.items()}, shortfall


def _steps(old: _Duals, new: _Duals, label: int) -> dict[int, float]:
    """Label -> the change in its score for an example whose duals go from `old` to `new`."""
    steps = {rival: old.get(rival, 0.0) - new.get(rival, 0.0) for rival in old | new}
    steps[label] = -sum(steps.values())
    return steps
