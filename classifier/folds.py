"""Stratified folds, for cross-validation."""

import random
from collections.abc import Iterable, Iterator, Sequence

# The customary number: each fold's model trains on four fifths of the data.
FOLDS = 5


def splits(
    labels: Sequence[str], seed: int = 0, folds: int = FOLDS
) -> Iterator[tuple[list[int], list[int]]]:
    """For each fold, the positions to train on and the positions to test."""
    everyone = range(len(labels))
    numbers = stratified(labels, random.Random(seed).sample(everyone, len(labels)), folds)
    for fold in range(min(folds, len(labels))):
        rest = [position for position in everyone if numbers[position] != fold]
        yield rest, [position for position in everyone if numbers[position] == fold]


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
