"""The `ngram` classifier."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import Self, TextIO

import numpy as np

from classifier import modelfile
from classifier.classifiable import Classifiable
from classifier.email import Email
from classifier.errors import IllegalArgumentException
from classifier.evidence import Evidence, weigh
from classifier.labels import ranked
from classifier.text import TextClassifier, as_email
from classifier.validation import check_lists, check_training
from models.ngram.features import BUCKETS, featurise

FORMAT = 1
EPOCHS = 6
RIDGE = 0.25
SLOPE = 4.0


class NgramClassifier(TextClassifier):
    """A linear model over hashed n-grams, for any language and any number of labels."""

    def __init__(self, data: Sequence[Classifiable], results: Sequence[str]) -> None:
        self._labels = check_training(data, results, self.accepts)
        self._weights = np.zeros((len(self._labels), BUCKETS), "<f4")
        self._held_out = self._fit(data, results)

    def scores(self, input: Classifiable) -> dict[str, float]:
        return self._scores(self._margins(as_email(input)))

    def explain(self, input: Classifiable) -> list[Evidence]:
        label, rival = ranked(self.scores(input))[:2]
        words = {word: self.scores(Email(word)) for word in as_email(input).counts}
        return weigh(((w, s[label] - s[rival]) for w, s in words.items()), label, rival)

    def learn(self, data: Sequence[Classifiable], results: Sequence[str]) -> None:
        check_lists(data, results)
        if unknown := set(results) - set(self._labels):
            raise IllegalArgumentException(f"this model has no label {min(unknown)!r}")
        self._fit(data, results)

    def held_out_scores(self) -> list[dict[str, float]]:
        return self._held_out

    def save(self, stream: TextIO) -> None:
        weights = base64.b64encode(self._weights.tobytes()).decode()
        modelfile.write(stream, "ngram", FORMAT, {"labels": self._labels, "weights": weights})

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        model = cls.__new__(cls)
        with modelfile.reading(stream, "ngram", FORMAT) as state:
            model._labels, model._held_out = state["labels"], []
            weights = np.frombuffer(base64.b64decode(state["weights"]), "<f4")
            model._weights = weights.reshape(len(model._labels), BUCKETS).copy()
        return model

    def _margins(self, email: Email) -> list[float]:
        row = featurise(email)
        return [float(each.take(row).sum()) / len(row) ** 0.5 for each in self._weights]

    def _scores(self, margins: Sequence[float]) -> dict[str, float]:
        logits = SLOPE * np.array(margins)
        logs = logits - np.logaddexp.reduce(logits)
        return dict(zip(self._labels, logs.tolist(), strict=True))

    def _fit(self, data: Sequence[Classifiable], results: Sequence[str]) -> list[dict[str, float]]:
        rows = [featurise(as_email(point)) for point in data]
        duals = np.zeros((len(rows), len(self._labels)))
        margins = duals.copy()
        random = np.random.RandomState(0)
        for k, (label, weights) in enumerate(zip(self._labels, self._weights, strict=True)):
            for _ in range(EPOCHS):
                for i in random.permutation(len(rows)):
                    sign, length = (1 if results[i] == label else -1), len(rows[i]) ** 0.5
                    margin, old = sign * weights.take(rows[i]).sum() / length, duals[i, k]
                    duals[i, k] = max(0, old + (1 - margin - RIDGE * old) / (1 + RIDGE))
                    margins[i, k] = sign * (margin - old)
                    weights[rows[i]] += sign * (duals[i, k] - old) / length
        return [self._scores(each) for each in margins.tolist()]
