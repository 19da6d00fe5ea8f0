"""What a classifier needs from a data point."""

from __future__ import annotations

from collections.abc import Set
from typing import Protocol, runtime_checkable

from classifier.core.split import Split


@runtime_checkable
class Classifiable(Protocol):
    """A data point. Any class with these three methods is one."""

    def get(self, feature: str) -> float:
        """The feature's value. Raises IllegalArgumentException if the feature is unknown."""

    def getFeatures(self) -> Set[str]:
        """The names of this point's features."""

    def partition(self, other: Classifiable) -> Split:
        """A split that parts the two points, the same in both directions.

        Raises InseparableError if they differ in no feature, and IllegalArgumentException
        if `other` is of another kind.
        """
