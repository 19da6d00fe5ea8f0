"""The `semantic` classifier."""

from __future__ import annotations

import io
import random
import re
from collections import Counter
from collections.abc import Sequence
from typing import Self, TextIO

import numpy as np

from classifier import extras, modelfile
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.evidence import Evidence
from classifier.errors import IllegalArgumentException
from classifier.text import TextClassifier, as_email
from classifier.validation import check_training
from models.ngram import NgramClassifier
from models.semantic import occlusion, sources
from models.semantic.encoder import Encoder
from models.semantic.kernel_ridge import Floats, Indices, KernelRidge
from models.semantic.stacking import Stack

FORMAT = 1
#: Small, quick, openly licensed, and trained for English sentence similarity.
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# The kernel's memory grows with the square of its examples: 600 MB for this many. Beyond it the
# kernel takes a sample, and `ngram` still learns from all.
MAX_KERNEL_EXAMPLES = 12_000
# The words in `card_arrival`, `card-arrival` and `CardArrival`.
_NAME_WORD = re.compile(r"[^\W_](?:(?!(?<=[a-z])[A-Z])[^\W_])*")


class SemanticClassifier(TextClassifier):
    """ngram and a pretrained sentence encoder together, for topics and intents."""

    only_when_named = True

    def __init__(
        self, data: Sequence[Classifiable], results: Sequence[str], encoder: str = DEFAULT_ENCODER
    ) -> None:
        """Train. `encoder` is a folder, or a name on the Hugging Face hub, downloaded once.

        Raises IllegalArgumentException on data that cannot train, or without the encoder.
        """
        self._labels = check_training(data, results, self.accepts)
        extras.require("semantic", "the classifier semantic")
        self._encoder = Encoder(sources.named_by_user(str(encoder)))
        self._ngram = NgramClassifier(data, results)
        numbers = {label: number for number, label in enumerate(self._labels)}
        labels = np.array([numbers[label] for label in results])
        by_meaning = self._fit_kernel([as_email(point).content for point in data], labels)
        both = np.array([self._table(self._ngram.held_out_scores()), by_meaning])
        self._stack = Stack.fit(both, labels)
        self._held_out = self._stack.combine(*both)

    def scores(self, input: Classifiable) -> dict[str, float]:
        """The log of each label's calibrated probability."""
        return self.scores_many([input])[0]

    def scores_many(self, inputs: Sequence[Classifiable]) -> list[dict[str, float]]:
        if not inputs:
            return []
        vectors = self._encoder.encode([as_email(point).content for point in inputs])
        by_wording = self._table(self._ngram.scores_many(inputs))
        return self._scores(self._stack.combine(by_wording, self._kernel.scores(vectors)))

    def held_out_scores(self) -> list[dict[str, float]]:
        """Each training example's scores by cross-validation. Empty for a loaded model."""
        return self._scores(self._held_out)

    def explain(self, input: Classifiable) -> list[Evidence]:
        """Each word, with what the winner's lead over the runner-up loses without it."""
        return occlusion.explain(self, as_email(input))

    def most_telling(self) -> list[Evidence]:
        """The words that weigh most in its `ngram`. The encoder has no weight for a word."""
        return self._ngram.most_telling()

    def save(self, stream: TextIO) -> None:
        self._ngram.save(ngram := io.StringIO())
        state = {
            "encoder": self._encoder.source.state(),
            "weights": self._stack.weights.tolist(),
            "kernel": self._kernel.state(),
            "ngram": ngram.getvalue(),
        }
        modelfile.write(stream, "semantic", FORMAT, state)

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        """Also raises IllegalArgumentException if its encoder is not here, or is another."""
        extras.require("semantic", "the classifier semantic")
        model = cls.__new__(cls)
        with modelfile.reading(stream, "semantic", FORMAT) as state:
            model._ngram = NgramClassifier.load(io.StringIO(state["ngram"]))
            model._labels = sorted(model._ngram.scores(Email("")))
            model._kernel = KernelRidge.restore(state["kernel"], len(model._labels))
            model._stack = Stack.restore(state["weights"], len(model._labels))
            recorded = {key: str(state["encoder"][key]) for key in ("name", "revision", "sha256")}
        model._encoder = Encoder(sources.named_by_file(recorded))
        if model._encoder.width != len(model._kernel.centre):
            raise IllegalArgumentException("the model does not fit its encoder; train it again")
        model._held_out = np.zeros((0, len(model._labels)))
        return model

    def _fit_kernel(self, texts: list[str], labels: Indices) -> Floats:
        """Fit the kernel, and return its held-out scores for the texts."""
        # A label's name, such as `card_arrival`, is one more example of it.
        names = [" ".join(_NAME_WORD.findall(label)) for label in self._labels]
        vectors = self._encoder.encode([*texts, *names])
        numbers = np.append(labels, np.arange(len(names)))
        fitted = np.ones(len(vectors), np.bool_)
        fitted[_left_over(labels.tolist())] = False
        scores = np.empty((len(vectors), len(names)))
        self._kernel, scores[fitted] = KernelRidge.fit(vectors[fitted], numbers[fitted])
        scores[~fitted] = self._kernel.scores(vectors[~fitted])
        return scores[: len(texts)]

    def _table(self, scores: Sequence[dict[str, float]]) -> Floats:
        return np.array([[each[label] for label in self._labels] for each in scores])

    def _scores(self, table: Floats) -> list[dict[str, float]]:
        return [dict(zip(self._labels, row, strict=True)) for row in table.tolist()]


def _left_over(labels: list[int]) -> list[int]:
    """The examples for which the kernel has no room: a random share of each label's."""
    totals, seen = Counter(labels), Counter[int]()
    ranks = {}
    for position in random.Random(0).sample(range(len(labels)), len(labels)):
        ranks[position] = seen[labels[position]] / totals[labels[position]]
        seen[labels[position]] += 1
    return sorted(ranks, key=ranks.__getitem__)[MAX_KERNEL_EXAMPLES:]
