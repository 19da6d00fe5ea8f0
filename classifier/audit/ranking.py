"""Finding the labels that are likeliest to be wrong, from held-out scores.

A model that has trained on an example repeats its label, right or wrong. So each label is judged
by a model that has not seen it. Wrong labels also blunt that model, so the most doubtful ones are
set aside and all are judged again.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from classifier.audit import held_out
from classifier.audit.held_out import Scores
from classifier.core.base import Classifier
from classifier.labels import ranked
from classifier.scores import chance
from classifier.settings import Trainer

# Log odds against a label above which it is set aside: under one chance in five that it is right.
DOUBT_LIMIT = 1.5
# Times that labels are set aside and the model is trained again. A third time changes little.
ROUNDS = 2
# `doubts` divides scores by this. A model that is spared its hardest examples grows too sure.
TEMPERATURE = 2.0

#: Label -> the log odds against it that set it aside, or what gives that from held-out scores.
Limits = Mapping[str, float] | Callable[[Sequence[Scores]], Mapping[str, float]]


@frozen
class Doubt:
    """How much speaks against one example's label."""

    #: The example's place in the data, from 0.
    position: int
    label: str
    #: The likeliest of the other labels.
    suggested: str
    #: The log odds of the average other label against this one, by a model that has not seen it.
    #: With many labels, the sum of the others would outweigh even a good one.
    log_odds: float

    @property
    def probability(self) -> float:
        """The chance that the label is wrong, by that model."""
        return chance(self.log_odds)


@frozen
class Review:
    """What `review` found."""

    #: Trained on every example that was not set aside.
    model: Classifier
    #: For each example, its scores from a model that has not seen it.
    scores: list[Scores]
    #: The positions of the examples that `model` was trained without.
    set_aside: frozenset[int]


def doubts(train: Trainer, data: Sequence[Any], labels: Sequence[str]) -> list[Doubt]:
    """A doubt for every example, with the likeliest mistake first, by all stages of a `review`.

    Raises IllegalArgumentException on data that cannot train.
    """
    stages = [stage.scores for stage in reviews(train, data, labels)]
    return rank([_pooled(opinions) for opinions in zip(*stages, strict=True)], labels)


def rank(scores: Sequence[Scores], labels: Sequence[str]) -> list[Doubt]:
    """A doubt for every example, given its held-out scores, with the likeliest mistake first."""
    return sorted(
        map(_doubt, range(len(labels)), labels, scores), key=lambda doubt: -doubt.log_odds
    )


def review(
    train: Trainer,
    data: Sequence[Any],
    labels: Sequence[str],
    *,
    limits: Limits | None = None,
    trusted: Collection[int] = (),
    rounds: int = ROUNDS,
) -> Review:
    """Train, set the doubtful labels aside, and train again, `rounds` times at most.

    A label that `limits` does not name has `DOUBT_LIMIT`. The positions in `trusted` are never
    set aside, and neither is more than half of any label.
    """
    stages = reviews(train, data, labels, limits=limits, trusted=trusted, rounds=rounds)
    return deque(stages, maxlen=1)[0]


def reviews(
    train: Trainer,
    data: Sequence[Any],
    labels: Sequence[str],
    *,
    limits: Limits | None = None,
    trusted: Collection[int] = (),
    rounds: int = ROUNDS,
) -> Iterator[Review]:
    """Every stage of a `review`. In the first, nothing is set aside."""
    yield (found := _without(frozenset(), train, data, labels))
    for _ in range(rounds):
        now = limits(found.scores) if callable(limits) else limits or {}
        doubtful = _doubtful(rank(found.scores, labels), labels, now, set(trusted))
        if doubtful == found.set_aside:
            break
        yield (found := _without(doubtful, train, data, labels))


def _without(
    set_aside: frozenset[int], train: Trainer, data: Sequence[Any], labels: Sequence[str]
) -> Review:
    kept = [position for position in range(len(data)) if position not in set_aside]
    model, scores = held_out.train_and_score(
        train, [data[position] for position in kept], [labels[position] for position in kept]
    )
    by_position = dict(zip(kept, scores, strict=True))
    if unseen := sorted(set_aside):
        by_position.update(zip(unseen, model.scores_many([data[p] for p in unseen]), strict=True))
    return Review(model, [by_position[position] for position in range(len(data))], set_aside)


def _doubtful(
    ranking: Sequence[Doubt], labels: Sequence[str], limits: Mapping[str, float], trusted: set[int]
) -> frozenset[int]:
    room = {label: count // 2 for label, count in Counter(labels).items()}
    chosen = set()
    for doubt in ranking:
        is_doubtful = doubt.log_odds > limits.get(doubt.label, DOUBT_LIMIT)
        if is_doubtful and room[doubt.label] and doubt.position not in trusted:
            room[doubt.label] -= 1
            chosen.add(doubt.position)
    return frozenset(chosen)


def _doubt(position: int, label: str, scores: Scores) -> Doubt:
    suggested = next((other for other in ranked(scores) if other != label), label)
    log_odds = held_out.log_odds_against(label, scores) - math.log(max(len(scores) - 1, 1))
    return Doubt(position, label, suggested, log_odds)


def _pooled(opinions: Sequence[Scores]) -> Scores:
    divisor = len(opinions) * TEMPERATURE
    return {
        label: sum(scores.get(label, -math.inf) for scores in opinions) / divisor
        for label in opinions[0]
    }
