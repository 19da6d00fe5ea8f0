"""A mail, or any other text, as a data point."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from attrs import frozen

from classifier.core import java
from classifier.core.classifiable import Classifiable
from classifier.core.split import SPLITTER, Split
from classifier.errors import IllegalArgumentException, InseparableError

# Followed by a word, this names the word's share of a mail.
WORD_PERCENT = "wordPercent" + SPLITTER
#: In a mail's content, this line break comes before attachments and other asides, and nowhere else.
END_OF_BODY = "\f"


@frozen(slots=False)
class Email:
    """A text, and the raw headers that came with it, if any."""

    FEATURES: ClassVar[frozenset[str]] = frozenset({"wordPercent"})

    content: str
    headers: str = ""

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """How often each word occurs, in order of first occurrence."""
        return Counter(java.words(self.content))

    @cached_property
    def _length(self) -> int:
        return sum(self.counts.values()) or 1

    def get(self, feature: str) -> float:
        """For `wordPercent~w`, the share of the words that are `w`. Other features raise."""
        if not feature.startswith(WORD_PERCENT):
            raise IllegalArgumentException(
                f"an Email has no feature {feature!r}; ask for {WORD_PERCENT}WORD"
            )
        return self.counts.get(feature.removeprefix(WORD_PERCENT), 0) / self._length

    def getFeatures(self) -> frozenset[str]:
        return self.FEATURES

    def partition(self, other: Classifiable) -> Split:
        """Split on the word whose share differs most. Ties fall as they do in Java."""
        if not isinstance(other, Email):
            raise IllegalArgumentException(f"cannot part an Email from a {type(other).__name__}")
        first, second = sorted([list(self.counts), list(other.counts)])
        mine, theirs = self._shares(), other._shares()
        gaps = {word: abs(mine.get(word, 0) - theirs.get(word, 0)) for word in first + second}
        widest = max(gaps.values(), default=0.0)
        if widest == 0:
            raise InseparableError("the two mails have the same share of every word")
        tied = (word for word, gap in gaps.items() if gap == widest)
        word = java.first_in_hash_order(tied, len(gaps))
        return Split.between(WORD_PERCENT + word, mine.get(word, 0), theirs.get(word, 0))

    @classmethod
    def toClassifiable(cls, row: Sequence[str]) -> Email:
        """The mail in a row's second cell."""
        if len(row) < 2:
            raise IllegalArgumentException("the row has no second cell to read a mail from")
        return cls(row[1])

    def _shares(self) -> dict[str, float]:
        length = self._length
        return {word: count / length for word, count in self.counts.items()}
