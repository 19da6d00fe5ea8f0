"""How well a model's answers match the true labels."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from statistics import fmean

from attrs import field, frozen

from classifier import thresholds
from classifier.bulk import Prediction
from classifier.errors import IllegalArgumentException
from classifier.labels import find_spam, listed, merged, unify


@frozen(slots=False)
class Evaluation:
    """For each input: its true label, the predicted one, and the model's scores."""

    truth: list[str]
    predicted: list[str]
    scores: list[dict[str, float]]
    #: Each spelling of a true label that was taken for another -> that other.
    merged: dict[str, str] = field(factory=dict)

    @classmethod
    def of(cls, predictions: Iterable[Prediction]) -> Evaluation:
        """Gather predictions, and spell the true labels as the model does.

        Raises IllegalArgumentException if there are none, or the model knows none of the labels.
        """
        truth, predicted, scores = [], [], []
        for each in predictions:
            truth.append(each.record.true_label())
            predicted.append(each.label)
            scores.append(each.scores)
        if not truth:
            raise IllegalArgumentException("there is nothing to test; the data holds no examples")
        known = set().union(*scores)
        spellings, truth = merged(truth, known), unify(truth, known)
        if len(known) > 1 and known.isdisjoint(truth):
            raise IllegalArgumentException(
                f"the data is labelled {listed(sorted(set(truth)))}, but the model "
                f"knows {listed(sorted(known))}; use the same labels in both"
            )
        return cls(truth, predicted, scores, spellings)

    @property
    def total(self) -> int:
        return len(self.truth)

    @property
    def correct(self) -> int:
        return sum(self._pairs[label, label] for label in self.labels)

    @property
    def errors(self) -> int:
        return self.total - self.correct

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @cached_property
    def labels(self) -> list[str]:
        """Every label that is true, predicted or scored, sorted."""
        return sorted({*self.truth, *self.predicted, *self.scores[0]})

    @cached_property
    def confusion(self) -> dict[str, dict[str, int]]:
        """True label -> predicted label -> count."""
        pairs = self._pairs
        return {true: {guess: pairs[true, guess] for guess in self.labels} for true in self.labels}

    @cached_property
    def support(self) -> Counter[str]:
        """How many inputs truly have each label."""
        return Counter(self.truth)

    @cached_property
    def _guesses(self) -> Counter[str]:
        return Counter(self.predicted)

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        return Counter(zip(self.truth, self.predicted, strict=True))

    def precision(self, label: str) -> float | None:
        """The share of predictions of the label that were right. None if there were none."""
        guessed = self._guesses[label]
        return self._pairs[label, label] / guessed if guessed else None

    def recall(self, label: str) -> float | None:
        """The share of the label's inputs that were found. None if there were none."""
        present = self.support[label]
        return self._pairs[label, label] / present if present else None

    def f1(self, label: str) -> float | None:
        """The harmonic mean of precision and recall. None if no input has or got the label."""
        mentions = self.support[label] + self._guesses[label]
        return 2 * self._pairs[label, label] / mentions if mentions else None

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the labels that have one, so a rare label counts like a common one."""
        return fmean(f1 for _, f1 in self.worst_labels())

    def worst_labels(self) -> list[tuple[str, float]]:
        """Each label that has an F1, with it, from the lowest up."""
        scored = [(label, f1) for label in self.labels if (f1 := self.f1(label)) is not None]
        return sorted(scored, key=lambda pair: pair[1])

    def confused_pairs(self) -> list[tuple[str, str, int]]:
        """Each kind of mistake as (true label, predicted label, count), the commonest first."""
        mistakes = [(*pair, count) for pair, count in self._pairs.items() if pair[0] != pair[1]]
        return sorted(sorted(mistakes), key=lambda mistake: -mistake[2])

    def baseline(self) -> tuple[str, float]:
        """The commonest true label, and the accuracy of always guessing it."""
        label, count = Counter(sorted(self.truth)).most_common(1)[0]
        return label, count / self.total

    def odds(self, spam_label: str | None = None) -> tuple[list[float], list[bool]]:
        """Each input's log odds of spam, and whether it is spam, as `thresholds` takes them.

        Raises IllegalArgumentException unless there are two labels and scores for both.
        """
        ham, spam = thresholds.sides(self.scores[0], spam_label)
        if others := set(self.truth) - {ham, spam}:
            raise IllegalArgumentException(f"the label {min(others)!r} is not {ham} or {spam}")
        log_odds = [thresholds.log_odds(scores, ham, spam) for scores in self.scores]
        return log_odds, [label == spam for label in self.truth]

    @cached_property
    def curve(self) -> Curve | None:
        """The two labels' log odds. None unless both occur and the model scores both."""
        if not len(self.labels) == len(set(self.truth)) == len(self.scores[0]) == 2:
            return None
        ham, spam = thresholds.sides(self.scores[0], find_spam(self.labels) or self.labels[1])
        return Curve(ham, spam, *thresholds.sorted_apart(*self.odds(spam)))

    @property
    def auc(self) -> float | None:
        """The area under the ROC curve, where there is a curve."""
        return self.curve.area() if self.curve else None

    def summary(self) -> dict[str, object]:
        """The figures, as JSON holds them."""
        label, accuracy = self.baseline()
        return {
            "total": self.total,
            "correct": self.correct,
            "accuracy": self.accuracy,
            "confusion": self.confusion,
            "precision": {label: self.precision(label) for label in self.labels},
            "recall": {label: self.recall(label) for label in self.labels},
            "f1": {label: self.f1(label) for label in self.labels},
            "macro_f1": self.macro_f1,
            "baseline": {"label": label, "accuracy": accuracy},
            **({"auc": self.auc} if len(self.labels) == 2 else {}),
        }


@frozen
class Curve:
    """The sorted log odds of spam that a model gave to the hams, and to the spams."""

    ham: str
    spam: str
    hams: list[float]
    spams: list[float]

    def area(self) -> float:
        """The chance that a spam scores above a ham. A tie counts half."""
        wins = sum(bisect_left(self.hams, s) + bisect_right(self.hams, s) for s in self.spams)
        return wins / (2 * len(self.hams) * len(self.spams))

    def points(self) -> list[tuple[float, float]]:
        """The shares of ham lost and of spam caught, as the threshold falls."""
        cuts = sorted({*self.hams, *self.spams}, reverse=True)
        return [(0.0, 0.0), *((_from(self.hams, cut), _from(self.spams, cut)) for cut in cuts)]


def _from(values: list[float], cut: float) -> float:
    return 1 - bisect_left(values, cut) / len(values)
