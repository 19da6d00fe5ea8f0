"""Each training example's scores from a model that has not seen it, for any classifier."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from classifier import folds, shuffling
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.errors import IllegalArgumentException
from classifier.labels import best
from classifier.settings import Trainer
from classifier.validation import check_lists

#: Label -> the natural log of an unnormalised probability, as `Classifier.scores` gives it.
Scores = dict[str, float]

# A committee has a member for each fold of each shuffle. Few folds make the members differ, and
# each shuffle gives every example one more held-out vote.
_COMMITTEE_FOLDS, _COMMITTEE_SHUFFLES = 3, 5
# The share of the votes that is spread over all labels, since a few votes never give certainty.
_VOTE_SMOOTHING = 0.2


def train_and_score(
    train: Trainer, data: Sequence[Any], labels: Sequence[str]
) -> tuple[Classifier, list[Scores]]:
    """A model of all the data, and each example's held-out scores.

    They are the model's own `held_out_scores` if it has those, and else come from
    cross-validation. For a classifier that gives no scores, the model is a `Committee`.
    Raises IllegalArgumentException on data that cannot train.
    """
    check_lists(data, labels)
    order = shuffling.training_order(labels)
    model, scores = _in_order(train, [data[p] for p in order], [labels[p] for p in order])
    by_position = dict(zip(order, scores, strict=True))
    return model, [by_position[position] for position in range(len(data))]


def scoring_model(train: Trainer, data: Sequence[Any], labels: Sequence[str]) -> Classifier:
    """A model of the data, or a `Committee` of them if one alone gives no scores."""
    model = train(data, labels)
    return model if len(model.scores_many(data[:1])[0]) > 1 else Committee(train, data, labels)


def _in_order(
    train: Trainer, data: Sequence[Any], labels: Sequence[str]
) -> tuple[Classifier, list[Scores]]:
    model = scoring_model(train, data, labels)
    if hasattr(model, "held_out_scores"):
        return model, list(model.held_out_scores())
    scores: dict[int, Scores] = {}
    for fold_model, tested in fold_models(train, data, labels):
        scores.update(zip(tested, fold_model.scores_many([data[p] for p in tested]), strict=True))
    no_opinion = dict.fromkeys(sorted(set(labels)), 0.0)
    return model, [scores.get(position, no_opinion) for position in range(len(data))]


def log_odds_against(label: str, scores: Scores) -> float:
    """The log odds that some other label is the right one. Infinite if that is certain."""
    others = [score for other, score in scores.items() if other != label]
    top = max(others, default=-math.inf)
    if math.isinf(top):
        return top
    log_sum = top + math.log(sum(math.exp(score - top) for score in others))
    return log_sum - scores.get(label, -math.inf)


class Committee(Classifier):
    """Bagging: models of different parts of the data, whose votes serve as scores."""

    def __init__(self, train: Trainer, data: Sequence[Any], labels: Sequence[str]) -> None:
        self._labels = sorted(set(labels))
        self._members: list[Classifier] = []
        self._held_out_votes: list[list[str]] = [[] for _ in data]
        for seed in range(_COMMITTEE_SHUFFLES):
            for member, tested in fold_models(train, data, labels, seed, _COMMITTEE_FOLDS):
                self._members.append(member)
                votes = member.classify_many([data[position] for position in tested])
                for position, vote in zip(tested, votes, strict=True):
                    self._held_out_votes[position].append(vote)
        self._members = self._members or [train(data, labels)]

    def canClassify(self, input: Classifiable) -> bool:
        return all(member.canClassify(input) for member in self._members)

    def classify(self, input: Classifiable) -> str:
        return best(self.scores(input))

    def scores(self, input: Classifiable) -> Scores:
        return self._scores([member.classify(input) for member in self._members])

    def held_out_scores(self) -> list[Scores]:
        """For each training example, the votes of the members that did not train on it."""
        return list(map(self._scores, self._held_out_votes))

    def save(self, stream: TextIO) -> None:
        raise IllegalArgumentException("a committee cannot be saved; train a single model")

    def _scores(self, votes: Sequence[str]) -> Scores:
        counts, floor = Counter(votes), _VOTE_SMOOTHING / len(self._labels)
        return {
            label: math.log(counts[label] / (len(votes) or 1) + floor) for label in self._labels
        }


def fold_models(
    train: Trainer,
    data: Sequence[Any],
    labels: Sequence[str],
    seed: int = 0,
    parts: int = folds.FOLDS,
) -> Iterator[tuple[Classifier, list[int]]]:
    """For each fold that leaves two labels to train on, a model of the rest, and its positions."""
    for rest, tested in folds.splits(labels, seed, parts):
        random.Random(seed).shuffle(rest)  # In another order, a tree grows differently.
        if len({labels[position] for position in rest}) > 1:
            yield train([data[p] for p in rest], [labels[p] for p in rest]), tested
