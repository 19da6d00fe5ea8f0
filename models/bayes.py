"""The exercise's naive Bayes filter, smoothed by absolute discounting."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Self, TextIO

from classifier import files, modelfile
from classifier.core import java
from classifier.core.classifiable import Classifiable
from classifier.core.evidence import Evidence, heaviest_first, weigh_with_prior
from classifier.errors import IllegalArgumentException
from classifier.labels import ranked
from classifier.text import TextClassifier, as_email
from classifier.validation import check_training

FORMAT = 1


class NaiveBayes(TextClassifier):
    """The exercise's naive Bayes: one smoothed word model for each label."""

    def __init__(
        self,
        data: Sequence[Classifiable],
        results: Sequence[str],
        delta: float = 0.7,
        vocabulary: Path | str | Collection[str] | None = None,
    ) -> None:
        """Train. `vocabulary` is a collection of words, or the path of a Latin-1 file of them.

        Raises IllegalArgumentException on data that cannot train, or unless 0 < delta <= 1.
        """
        labels = check_training(data, results, self.accepts)
        counts: dict[str, Counter[str]] = {label: Counter() for label in labels}
        for point, label in zip(data, results, strict=True):
            counts[label].update(java.words(as_email(point).content))
        if vocabulary is None:
            vocabulary = set().union(*counts.values())
        elif isinstance(vocabulary, str | os.PathLike):
            vocabulary = java.words(files.find(vocabulary).read_bytes().decode("latin-1"))
        self._fit(delta, vocabulary, Counter(results), counts)

    def probability(self, word: str, label: str) -> float:
        """The exercise's P(word | label), and 0.0 for a word outside the vocabulary."""
        if label not in self._counts:
            raise IllegalArgumentException(f"no label {label!r}; use {', '.join(self._counts)}")
        return math.exp(self._logs[label].get(word, -math.inf))

    def scores(self, input: Classifiable) -> dict[str, float]:
        """For each label, its log prior plus the log probability of every known word."""
        words = java.words(as_email(input).content)
        return {
            label: sum(map(logs.get, words, repeat(0.0)), self._priors[label])
            for label, logs in self._logs.items()
        }

    def explain(self, input: Classifiable) -> list[Evidence]:
        """The prior's weight and each word's, between the winning label and the runner-up."""
        label, rival = ranked(self.scores(input))[:2]
        mine, theirs = self._logs[label], self._logs[rival]
        counts = as_email(input).counts
        known = (word for word in counts if word in mine)
        words = ((word, counts[word] * (mine[word] - theirs[word])) for word in known)
        return weigh_with_prior(words, self._priors[label] - self._priors[rival], label, rival)

    def most_telling(self) -> list[Evidence]:
        """Each training word's weight for its likeliest label over the next."""
        evidence = []
        for word in set().union(*self._counts.values()):
            logs = {label: logs[word] for label, logs in self._logs.items()}
            label, rival = ranked(logs)[:2]
            evidence.append(Evidence(word, label, logs[label] - logs[rival]))
        return heaviest_first(evidence)

    def save(self, stream: TextIO) -> None:
        unseen = sorted(self._vocabulary.difference(*self._counts.values()))
        state = {"delta": self._delta, "mails": self._mails, "counts": self._counts}
        modelfile.write(stream, "bayes", FORMAT, {**state, "unseen": unseen})

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        model = cls.__new__(cls)
        with modelfile.reading(stream, "bayes", FORMAT) as state:
            vocabulary = set(state["unseen"]).union(*state["counts"].values())
            if not state["counts"]:
                raise ValueError("it has no labels")
            model._fit(state["delta"], vocabulary, state["mails"], state["counts"])
        return model

    def _fit(
        self,
        delta: float,
        vocabulary: Collection[str],
        mails: Mapping[str, int],
        counts: Mapping[str, Mapping[str, int]],
    ) -> None:
        if not 0 < delta <= 1:
            raise IllegalArgumentException(f"delta must be above 0 and at most 1, not {delta}")
        self._delta = delta
        self._vocabulary = known = frozenset(vocabulary)
        self._mails = {label: mails[label] for label in counts}
        self._counts = {
            label: {word: count for word, count in seen.items() if word in known}
            for label, seen in counts.items()
        }
        self._priors = {label: math.log(mails[label] / sum(mails.values())) for label in counts}
        self._logs = {label: self._word_model(seen) for label, seen in self._counts.items()}

    def _word_model(self, counts: Mapping[str, int]) -> dict[str, float]:
        """The log probability of every word of the vocabulary, given one label's counts."""
        total, size = sum(counts.values()), len(self._vocabulary) or 1
        # A label with no words at all has only the uniform part of the formula.
        shared = (self._delta * len(counts) / total if total else 1.0) / size
        by_count = {n: math.log((n - self._delta) / total + shared) for n in set(counts.values())}
        logs = dict.fromkeys(self._vocabulary, math.log(shared))
        logs.update(zip(counts, map(by_count.__getitem__, counts.values()), strict=True))
        return logs
