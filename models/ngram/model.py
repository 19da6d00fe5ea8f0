"""The `ngram` classifier."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self, TextIO

import numpy as np

from classifier import modelfile
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.evidence import Evidence, heaviest_first, weigh
from classifier.errors import IllegalArgumentException
from classifier.labels import find_spam
from classifier.text import TextClassifier, as_email
from classifier.validation import check_lists, check_training
from models.ngram import calibration, cross_validation, explaining, prepared
from models.ngram.features import Features, Floats, Indices, batches
from models.ngram.hashing import featurise
from models.ngram.padding import WHOLE, Guard
from models.ngram.prepared import Input, Prepared
from models.ngram.scorer import Scorer, in_range
from models.ngram.views import OPENINGS

FORMAT = 1


class NgramClassifier(TextClassifier):
    """A linear model over hashed n-grams, for any language and any number of labels."""

    def __init__(self, data: Sequence[Input], results: Sequence[str]) -> None:
        """Train. Raises IllegalArgumentException on data that cannot train."""
        self._labels = check_training(data, results, self.accepts, prepared=Prepared)
        labels = self._numbers(results)
        points = prepared.prepare(data)
        rows = [point.features for point in points]
        scorers, odds = zip(*cross_validation.train(rows, labels, self._scored), strict=True)
        self._scorers: list[Scorer] = list(scorers)
        held_out = self._for_every_label(odds)
        self._guard = Guard.fit(self._spam, held_out, labels)
        self._held_out = self._guard.decide(held_out)
        self._sharpness = calibration.sharpness(self._held_out, labels)
        self._words = explaining.common_words([point.excerpt for point in points])

    @classmethod
    def prepare(cls, data: Sequence[Classifiable]) -> Sequence[Prepared]:
        return prepared.prepare(data)

    def scores(self, input: Classifiable) -> dict[str, float]:
        """The log of each label's calibrated probability."""
        return self.scores_many([input])[0]

    def scores_many(self, inputs: Sequence[Input]) -> list[dict[str, float]]:
        odds = [self._odds(batch) for batch in prepared.features(inputs)]
        return self._scores(self._guard.decide(np.concatenate(odds, axis=-1))) if odds else []

    def held_out_scores(self) -> list[dict[str, float]]:
        """Each training example's scores by cross-validation. Empty for a loaded model."""
        return self._scores(self._held_out)

    def learn(self, data: Sequence[Input], results: Sequence[str]) -> None:
        """Change the model as little as will make it sure of these examples.

        Raises IllegalArgumentException on a label that it was not trained with.
        """
        check_lists(data, results)
        rows, labels = prepared.rows(data), self._numbers(results)
        self._update(rows, labels)
        # A ham whose opening reads like spam would still be taken for a padded one.
        for _ in OPENINGS:
            openings = np.hstack([self._guard.openings(self._odds(b)) for b in batches(rows)])
            mistaken = np.flatnonzero((openings != WHOLE) & (labels != self._guard.spam))
            if not len(mistaken):
                break
            rows += [rows[i].opening(openings[i]) for i in mistaken]
            labels = np.append(labels, labels[mistaken])
            self._update(rows, labels)

    def explain(self, input: Classifiable) -> list[Evidence]:
        """Stretches of the input, each with its weight between the winner and the runner-up."""
        (features,) = prepared.rows([input])
        odds = self._odds(features)
        label, rival = np.argsort(-self._guard.decide(odds)[0], kind="stable")[:2]
        (opening,) = self._guard.openings(odds)
        read = features.opening(opening)
        parts = self._for_every_label([each.parts(read) for each in self._scorers])
        rivalry = (parts[label] - parts[rival]) * self._sharpness
        shares = explaining.attribute(as_email(input), read.buckets(), rivalry, OPENINGS[opening])
        return weigh(shares.items(), self._labels[label], self._labels[rival])

    def most_telling(self) -> list[Evidence]:
        """Common training words, each with its weight in a text of that one word."""
        evidence: list[Evidence] = []
        for batch in featurise([Email(word) for word in self._words]):
            wording = self._for_every_label([scorer.wording(batch) for scorer in self._scorers])
            for odds in wording.T * self._sharpness:
                rival, label = odds.argsort()[-2:]
                word, weight = self._words[len(evidence)], float(odds[label] - odds[rival])
                evidence.append(Evidence(word, self._labels[label], weight))
        return heaviest_first(evidence)

    def save(self, stream: TextIO) -> None:
        state = {
            "labels": self._labels,
            "handicap": self._guard.handicap,
            "sharpness": self._sharpness,
            "words": self._words,
            "scorers": [scorer.state() for scorer in self._scorers],
        }
        modelfile.write(stream, "ngram", FORMAT, state)

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        model = cls.__new__(cls)
        with modelfile.reading(stream, "ngram", FORMAT) as state:
            model._labels, model._words = _names(state["labels"]), _names(state["words"])
            model._scorers = [Scorer.restore(each) for each in state["scorers"]]
            if len(model._labels) < 2 or len(model._scorers) != len(model._scored):
                raise ValueError("its labels and weights do not match")
            model._guard = Guard(model._spam, in_range(state["handicap"], 0))
            model._sharpness = in_range(state["sharpness"], 0)
            model._held_out = np.zeros((0, len(model._labels)))
        return model

    @property
    def _scored(self) -> range:
        """The labels that have a scorer. Of two, the second's speaks for both."""
        return range(len(self._labels) == 2, len(self._labels))

    @property
    def _spam(self) -> int | None:
        spam = find_spam(self._labels)
        return None if spam is None else self._labels.index(spam)

    def _numbers(self, results: Sequence[str]) -> Indices:
        numbers = {label: number for number, label in enumerate(self._labels)}
        if unknown := [label for label in results if label not in numbers]:
            raise IllegalArgumentException(
                f"this model has no label {unknown[0]!r}; use {', '.join(self._labels)}"
            )
        return np.array([numbers[label] for label in results])

    def _update(self, rows: Sequence[Features], labels: Indices) -> None:
        self._scorers = [
            scorer.updated(rows, labels == label)
            for label, scorer in zip(self._scored, self._scorers, strict=True)
        ]

    def _odds(self, features: Features) -> Floats:
        """The log odds by label, opening and text."""
        return self._for_every_label([scorer.log_odds(features) for scorer in self._scorers])

    @staticmethod
    def _for_every_label(odds: Sequence[Floats]) -> Floats:
        return np.array([-odds[0], odds[0]] if len(odds) == 1 else odds)

    def _scores(self, odds: Floats) -> list[dict[str, float]]:
        logs = calibration.log_softmax(odds * self._sharpness)
        return [dict(zip(self._labels, each, strict=True)) for each in logs.tolist()]


def _names(names: list[str]) -> list[str]:
    if names != sorted(set(map(str, names))):
        raise ValueError("expected a sorted list of different strings")
    return names
