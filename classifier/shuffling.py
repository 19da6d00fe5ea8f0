"""The order in which the commands train.

A classifier that learns one example at a time, as the assignment's tree does, learns little but
the last label from data that is sorted by label. The classes keep the order that they are given.
"""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from classifier.errors import Advice, Setting

#: Any seed would do. It is fixed so that the same data gives the same model.
SEED = 0
# A worked example of up to this many rows keeps its order, so that it can be traced by hand.
_FEW_ROWS = 10
# Data is grouped if its label changes less than this share as often as in a random order.
# Hourly weather, whose label changes a third as often, is not.
_GROUPED_SHARE = 0.1


def is_grouped(labels: Sequence[str]) -> bool:
    """Whether more than a few rows stand in long runs of one label."""
    if len(labels) <= _FEW_ROWS:
        return False
    counts = Counter(labels).values()
    fewest = len(counts) - 1
    by_chance = len(labels) - sum(count * count for count in counts) / len(labels)
    changes = sum(a != b for a, b in pairwise(labels))
    return changes - fewest < _GROUPED_SHARE * (by_chance - fewest)


def training_order(
    labels: Sequence[str], seed: int | None = None, note: Callable[[str], None] = lambda text: None
) -> list[int]:
    """The examples' positions: shuffled by `seed`, else as they are unless they are grouped."""
    order = list(range(len(labels)))
    if seed is None and is_grouped(labels):
        seed = SEED
        problem = f"The examples are grouped by label, so they were shuffled with the seed {SEED}"
        note(Advice(problem, "choose another with {}", Setting("shuffle")))
    if seed is not None:
        random.Random(seed).shuffle(order)
    return order
