"""A linear support vector machine with squared hinge loss, by dual coordinate descent."""

from collections.abc import Sequence

import numpy as np

from models.ngram.alphabet import Mask
from models.ngram.features import Features, Table, batches, unit_values

# 1 / 2C. Text is nearly separable, so little slack is needed.
RIDGE = 0.05
# In units of margin. A smaller step than this is not worth taking.
TOLERANCE = 0.04
# Shrinking: an example this far beyond the margin seldom comes back, and is not visited again.
SHRINKING_MARGIN = 0.2


def descend(
    weights: Table,
    squared_scales: Table,
    rows: Sequence[Features],
    truth: Mask,
    passes: int,
    bias: float = 0.0,
) -> None:
    """Change `weights` as little as will put each row's sum, with the bias, past 1 or -1."""
    signs = np.where(truth, 1.0, -1.0).tolist()
    counts = np.concatenate([row.counts for row in rows])
    starts = counts.cumsum(axis=1) - counts
    squares = [each.totals(squared_scales.take(each.buckets())) for each in batches(rows)]
    factors = unit_values(counts, np.concatenate(squares)).astype(np.float32)
    duals = [0.0] * len(rows)
    active = list(range(len(rows)))
    random = np.random.RandomState(0)
    for _ in range(passes):
        visiting, active, moved = random.permutation(active).tolist(), [], False
        for i in visiting:
            buckets = rows[i].buckets()
            current = weights.take(buckets)
            margin = float(np.add.reduceat(current, starts[i]).dot(factors[i])) + bias
            shortfall = 1 - signs[i] * margin - RIDGE * duals[i]
            step = max(shortfall / (1 + RIDGE), -duals[i])
            if abs(step) > TOLERANCE:
                duals[i] += step
                change = (factors[i] * (step * signs[i])).repeat(counts[i])
                weights[buckets] = current + change * squared_scales.take(buckets)
                moved = True
            if duals[i] or shortfall > -SHRINKING_MARGIN:
                active.append(i)
        if not moved:
            break
