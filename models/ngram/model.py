"""The `ngram` classifier."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self, TextIO

import numpy as np

from classifier import modelfile
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.evidence import STARTING_ODDS, Evidence, Origin, heaviest_first, weigh
from classifier.errors import IllegalArgumentException
from classifier.labels import find_spam
from classifier.text import TextClassifier, as_email
from classifier.validation import check_lists, check_training
from models.ngram import calibration, cross_validation, explaining, prepared, saving
from models.ngram.alphabet import extent
from models.ngram.features import Features, Floats, Indices
from models.ngram.hashing import featurise
from models.ngram.padding import Decision, Guard, Reading
from models.ngram.prepared import Input, Prepared
from models.ngram.scorer import for_every_label
from models.ngram.stretches import excerpt
from models.ngram.views import OPENINGS, WHOLE

FORMAT = 2
# How often `learn` goes back to a ham of which yet another part reads like spam.
_CORRECTION_ROUNDS = 20


class NgramClassifier(TextClassifier):
    """A linear model over hashed n-grams, for any language and any number of labels."""

    def __init__(self, data: Sequence[Input], results: Sequence[str]) -> None:
        """Train. Raises IllegalArgumentException on data that cannot train."""
        self._labels = check_training(data, results, self.accepts, prepared=Prepared)
        labels, points, guard = self._numbers(results), prepared.prepare(data), Guard(self._spam)
        trained = cross_validation.train(points, labels, guard)
        # The scorers' columns stand side by side. Only a file of format 1 has several scorers.
        self._scorers = [trained.scorer]
        self._sharpness = calibration.SHARPNESS
        self._guard = guard.fitted(trained.held_out, labels)
        self._held_out = self._guard.decide(trained.held_out).scores
        self._words = explaining.common_words([point.skim.email.content for point in points])

    @classmethod
    def prepare(cls, data: Sequence[Classifiable]) -> Sequence[Prepared]:
        return prepared.prepare(data)

    def scores(self, input: Classifiable) -> dict[str, float]:
        """The log of each label's calibrated probability."""
        return self.scores_many([input])[0]

    def scores_many(self, inputs: Sequence[Input]) -> list[dict[str, float]]:
        return self._log_probabilities(self._decide(inputs).scores) if inputs else []

    def held_out_scores(self) -> list[dict[str, float]]:
        """Each training example's scores by cross-validation. Empty for a loaded model."""
        return self._log_probabilities(self._held_out)

    def learn(self, data: Sequence[Input], results: Sequence[str]) -> None:
        """Change the model as little as will make it sure of these examples.

        Raises IllegalArgumentException on a label that it was not trained with.
        """
        check_lists(data, results)
        points, labels = prepared.prepare(data), self._numbers(results)
        rows = [point.features for point in points]
        innocent = np.flatnonzero(labels != self._guard.spam)
        for _ in range(_CORRECTION_ROUNDS):
            self._update(rows, labels)
            if not len(innocent):
                break
            # A ham of which a part reads like spam would still be taken for a padded one.
            decision = self._decide([points[i] for i in innocent])
            parts = {i: decision.features(n, rows[i]) for n, i in enumerate(innocent)}
            mistaken = {i: part for i, part in parts.items() if part is not None}
            if not mistaken:
                break
            rows += mistaken.values()
            labels = np.append(labels, labels[list(mistaken)])

    def explain(self, input: Classifiable) -> list[Evidence]:
        """The evidence, whose weights add up to the log odds of the winner over the runner-up."""
        email, (whole,), decision = as_email(input), prepared.rows([input]), self._decide([input])
        pair = np.argsort(-decision.scores[0], kind="stable")[:2]

        def rivalry(columns: Sequence[Floats]) -> Floats:
            first, second = self._by_label(columns)[..., pair].T
            odds: Floats = (first - second) * self._sharpness
            return odds

        if span := decision.span(email):
            email = excerpt(email, span)
        read = decision.features(0, whole) or whole
        odds = rivalry([each.parts(read) for each in self._scorers])
        prior = rivalry([each.biases for each in self._scorers])
        shares = explaining.attribute(email, read.buckets, odds)
        shares[STARTING_ODDS, Origin.PRIOR] = float(prior)
        if span:
            markdown = float(rivalry([decision.scores[0]])) - sum(shares.values())
            shares["only a part of the text", Origin.OTHER] = markdown
        label, rival = (self._labels[number] for number in pair)
        return heaviest_first(
            item
            for (text, origin), share in shares.items()
            for item in weigh([(text, share)], label, rival, origin)
        )

    def deciding_stretch(self, input: Classifiable) -> slice | None:
        """The part of the content that overruled the rest, or else the start of a long one."""
        email = as_email(input)
        span = self._decide([email]).span(email)
        read = extent(email.content, int(OPENINGS[WHOLE]))
        return span or (slice(0, read) if read < len(email.content) else None)

    def most_telling(self) -> list[Evidence]:
        """Common training words, each with its weight in a text of that one word."""
        evidence: list[Evidence] = []
        for batch in featurise([Email(word) for word in self._words]):
            wording = self._by_label([explaining.wording(each, batch) for each in self._scorers])
            for odds in wording * self._sharpness:
                rival, label = odds.argsort()[-2:]
                word, weight = self._words[len(evidence)], float(odds[label] - odds[rival])
                evidence.append(Evidence(word, self._labels[label], weight))
        return heaviest_first(evidence)

    def save(self, stream: TextIO) -> None:
        state = {
            "labels": self._labels,
            "handicap": self._guard.handicaps.tolist(),
            "alarm": self._guard.alarm,
            "sharpness": self._sharpness,
            "words": self._words,
            "scorers": [saving.state(scorer) for scorer in self._scorers],
        }
        modelfile.write(stream, "ngram", FORMAT, state)

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        model = cls.__new__(cls)
        with modelfile.reading(stream, "ngram", FORMAT) as state:
            model._labels = saving.names(state["labels"])
            model._words = saving.names(state["words"])
            model._scorers = [saving.restore(each) for each in state["scorers"]]
            alarm = None if state.get("alarm") is None else saving.in_range(state["alarm"], 0)
            count, widths = len(model._labels), [each.weights.width for each in model._scorers]
            one_each = count > 2 and widths == [1] * count and alarm is None
            if count < 2 or not (one_each or widths == [1 if count == 2 else count]):
                raise ValueError("its labels and weights do not match")
            handicaps = saving.handicaps(state["handicap"])
            model._guard = Guard(model._spam, handicaps, alarm, one_against_rest=one_each)
            model._sharpness = saving.in_range(state["sharpness"], 0)
            model._held_out = np.zeros((0, count))
        return model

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
            scorer.updated(rows, labels if len(self._scorers) == 1 else (labels == number) * 1)
            for number, scorer in enumerate(self._scorers)
        ]

    def _decide(self, inputs: Sequence[Input]) -> Decision:
        by_opening = self._guard.reads_openings
        openings = np.concatenate(
            [
                self._by_label([each.scores(batch, by_opening) for each in self._scorers])
                for batch in prepared.features(inputs)
            ]
        )
        parts = self._guard.parts(self._scorers[0], inputs, openings[:, WHOLE])
        return self._guard.decide(Reading(openings, parts))

    @staticmethod
    def _by_label(columns: Sequence[Floats]) -> Floats:
        return for_every_label(np.concatenate(columns, axis=-1))

    def _log_probabilities(self, scores: Floats) -> list[dict[str, float]]:
        logs = calibration.log_softmax(scores * self._sharpness)
        return [dict(zip(self._labels, each, strict=True)) for each in logs.tolist()]
