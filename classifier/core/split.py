"""A question that a tree asks: is this feature below that threshold?"""

from __future__ import annotations

from typing import Protocol

from attrs import field, frozen

from classifier.core import java

# Parts a feature's name from its detail, as in `wordPercent~dolphin`.
SPLITTER = "~"


class SupportsGet(Protocol):
    """The one method of a `Classifiable` that a split needs."""

    def get(self, feature: str) -> float: ...


@frozen
class Split:
    """A feature and a threshold."""

    feature: str
    threshold: float = field(converter=float)

    def getFeature(self) -> str:
        """The feature's name without its detail: `wordPercent` for `wordPercent~dolphin`."""
        return self.feature.partition(SPLITTER)[0]

    def getThreshold(self) -> float:
        return self.threshold

    def evaluate(self, value: SupportsGet) -> bool:
        """Whether the point lies below the threshold, and so goes left."""
        return value.get(self.feature) < self.threshold

    def toString(self) -> str:
        """The split's two lines in a tree file."""
        return f"Feature: {self.feature}\nThreshold: {java.format_double(self.threshold)}"

    def __str__(self) -> str:
        return self.toString()

    @staticmethod
    def midpoint(a: float, b: float) -> float:
        """The number halfway between the two."""
        return min(a, b) + abs(a - b) / 2

    @classmethod
    def between(cls, feature: str, a: float, b: float) -> Split:
        """A split that parts two different values, at their midpoint wherever that does."""
        middle = cls.midpoint(a, b)
        return cls(feature, middle if min(a, b) < middle <= max(a, b) else max(a, b))
