"""Stratified folds, for cross-validation."""

from collections.abc import Iterable, Sequence


def stratified(
    labels: Sequence[str] | Sequence[int], shuffled: Iterable[int], folds: int
) -> list[int]:
    """Each example's fold, from 0, with each label spread evenly over the folds.

    `shuffled` holds every example's position once, in the order in which they are dealt.
    """
    numbers = [0] * len(labels)
    for dealt, position in enumerate(sorted(shuffled, key=labels.__getitem__)):
        numbers[position] = dealt % folds
    return numbers
