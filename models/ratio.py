"""The lab's filter: a mail's score is the product of its words' spam ratios."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Self, TextIO

from classifier import modelfile
from classifier.core.classifiable import Classifiable
from classifier.core.evidence import Evidence, weigh
from classifier.errors import IllegalArgumentException
from classifier.labels import ham_and_spam
from classifier.text import TextClassifier, as_email
from classifier.validation import check_training

FORMAT = 1

#: A run of letters and digits, with inner hyphens and apostrophes.
WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")

_ASCII_GAPS = bytes(c if chr(c).isalnum() or chr(c) in "'-" else ord(" ") for c in range(256))
_LOOSE_JOINERS = [re.compile(f"{joiner}(?:(?<=[ '-].)|(?=[ '-]))") for joiner in "-'"]


def words(text: str) -> list[str]:
    """The lab's step 1: the text's lower-cased words."""
    if not text.isascii():
        return WORD.findall(_folded(text))
    # The same words, four times as fast: blank the punctuation, then any - or ' beside a gap.
    spaced = f" {text.lower()} ".encode().translate(_ASCII_GAPS).decode().replace("- ", "  ")
    for joiner in _LOOSE_JOINERS:
        spaced = joiner.sub(" ", spaced)
    return spaced.split()


def _folded(text: str) -> str:
    """In lower case, and with the plain apostrophe for the one that phones and editors type."""
    return text.lower().replace("’", "'")


class RatioFilter(TextClassifier):
    """The lab's filter: multiplies each word's share of spams over its share of hams."""

    def __init__(
        self,
        data: Sequence[Classifiable],
        results: Sequence[str],
        threshold: float = 1.0,
        spam_label: str | None = None,
    ) -> None:
        """Train on two labels. Name `spam_label` unless one of them is `spam` or `1`.

        Raises IllegalArgumentException on data that cannot train, or a threshold not above 0.
        """
        labels = check_training(data, results, self.accepts)
        ham, spam = ham_and_spam(labels, spam_label)
        holding: dict[str, Counter[str]] = {ham: Counter(), spam: Counter()}
        for point, label in zip(data, results, strict=True):
            holding[label].update(set(words(as_email(point).content)))
        self._fit(Counter(results), holding, threshold, spam)

    @classmethod
    def from_counts(
        cls,
        mails: Mapping[str, int],
        holding: Mapping[str, Mapping[str, int]],
        threshold: float = 1.0,
        spam_label: str | None = None,
    ) -> Self:
        """A filter from each label's number of mails, and how many of them hold each word.

        Every filter has these four as attributes, so it can be pruned or added to.
        """
        model = cls.__new__(cls)
        model._fit(mails, holding, threshold, spam_label)
        return model

    def spamminess(self, word: str) -> float:
        """The lab's step 2: the word's share of spams over its share of hams. 1 if unseen."""
        return self._ratios.get(_folded(word), 1.0)

    def log_score(self, email: Classifiable) -> float:
        """The natural log of `score`, which never overflows."""
        return sum(map(self._logs.get, words(as_email(email).content), repeat(0.0)), 0.0)

    def score(self, email: Classifiable) -> float:
        """The lab's step 3: the product of the words' scores, or `inf` past a float's range."""
        try:
            return math.exp(self.log_score(email))
        except OverflowError:
            return math.inf

    def scores(self, input: Classifiable) -> dict[str, float]:
        """The lab's step 4: spam wins where the score is above the threshold."""
        margin = self.log_score(input) - math.log(self.threshold)
        if margin == 0 and self.spam_label < self.ham_label:
            margin = math.nextafter(0, -1)  # A tie would go to spam, which sorts first here.
        return {self.ham_label: 0.0, self.spam_label: margin}

    def explain(self, input: Classifiable) -> list[Evidence]:
        """Each word's share of the log score."""
        counts = Counter(words(as_email(input).content))
        shares = ((word, count * self._logs.get(word, 0.0)) for word, count in counts.items())
        return weigh(shares, self.spam_label, self.ham_label)

    def most_telling(self) -> list[Evidence]:
        return weigh(self._logs.items(), self.spam_label, self.ham_label)

    def save(self, stream: TextIO) -> None:
        state = {
            "threshold": self.threshold,
            "spam_label": self.spam_label,
            "mails": self.mails,
            "holding": {label: dict(sorted(seen.items())) for label, seen in self.holding.items()},
        }
        modelfile.write(stream, "ratio", FORMAT, state)

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        with modelfile.reading(stream, "ratio", FORMAT) as state:
            return cls.from_counts(**state)

    def _fit(
        self,
        mails: Mapping[str, int],
        holding: Mapping[str, Mapping[str, int]],
        threshold: float,
        spam_label: str | None,
    ) -> None:
        if not 0 < threshold < math.inf:
            raise IllegalArgumentException(f"threshold must be a number above 0, not {threshold}")
        self.threshold = threshold
        self.ham_label, self.spam_label = ham, spam = ham_and_spam(mails, spam_label)
        self.mails = {ham: mails[ham], spam: mails[spam]}
        self.holding = {ham: holding[ham], spam: holding[spam]}
        # Stands in for a share of zero: half a mail of the larger class.
        floor = 0.5 / max(mails.values())
        in_ham, in_spam, hams, spams = holding[ham].get, holding[spam].get, mails[ham], mails[spam]
        self._ratios = {
            word: (in_spam(word, 0) / spams or floor) / (in_ham(word, 0) / hams or floor)
            for word in holding[ham].keys() | holding[spam].keys()
        }
        self._logs = {word: math.log(ratio) for word, ratio in self._ratios.items()}
