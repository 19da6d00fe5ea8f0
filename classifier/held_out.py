"""Each training example's scores from a model that has not seen it, for any classifier."""

import math
import random
from collections.abc import Sequence
from typing import Any

from classifier import folds
from classifier.core.base import Classifier
from classifier.settings import Trainer

#: Label -> the natural log of an unnormalised probability, as `Classifier.scores` gives it.
Scores = dict[str, float]

# The customary number: each fold's model trains on four fifths of the data.
FOLDS = 5


def train_and_score(
    train: Trainer, data: Sequence[Any], labels: Sequence[str]
) -> tuple[Classifier, list[Scores]]:
    """A model of all the data, and each example's held-out scores.

    They are the model's own `held_out_scores` if it has those, and else come from
    cross-validation. Raises IllegalArgumentException on data that cannot train.
    """
    model = train(data, labels)
    own = getattr(model, "held_out_scores", None)
    return model, list(own()) if own else cross_validate(train, data, labels)


def cross_validate(train: Trainer, data: Sequence[Any], labels: Sequence[str]) -> list[Scores]:
    """Each example's scores from a model of the other folds.

    They are empty where the other folds hold too few labels to train on.
    """
    everyone = range(len(data))
    numbers = folds.stratified(labels, random.Random(0).sample(everyone, len(data)), FOLDS)
    scores: list[Scores] = [{} for _ in data]
    for fold in set(numbers):
        tested = [position for position in everyone if numbers[position] == fold]
        rest = [position for position in everyone if numbers[position] != fold]
        if len({labels[position] for position in rest}) > 1:
            model = train([data[p] for p in rest], [labels[p] for p in rest])
            answers = model.scores_many([data[position] for position in tested])
            for position, answer in zip(tested, answers, strict=True):
                scores[position] = answer
    return scores


def log_sum(logs: Sequence[float]) -> float:
    """The log of the sum of the numbers whose logs are given."""
    top = max(logs)
    return top if math.isinf(top) else top + math.log(sum(math.exp(each - top) for each in logs))
