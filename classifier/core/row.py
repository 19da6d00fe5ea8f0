"""Named numbers as a data point."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set

from attrs import field, frozen

from classifier.core.classifiable import Classifiable
from classifier.core.split import Split
from classifier.errors import IllegalArgumentException, InseparableError


def finite(value: float | str) -> float:
    """The value as a float. Raises IllegalArgumentException unless it is a finite number."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise IllegalArgumentException(f"expected a finite number, not {value!r}")
    return number


def unknown_feature(point: Classifiable, feature: str) -> IllegalArgumentException:
    """The error for asking a point for a number that it lacks."""
    known = ", ".join(sorted(point.getFeatures()))
    return IllegalArgumentException(f"no feature {feature!r}; the features are {known}")


def widest_split(one: Classifiable, other: Classifiable) -> Split:
    """Split on the number that differs most. A tie goes to the first feature by name."""
    if not isinstance(other, type(one)) or other.getFeatures() != one.getFeatures():
        raise IllegalArgumentException(
            f"cannot part a {type(one).__name__} from a point of another kind or other features"
        )
    gaps = {name: abs(one.get(name) - other.get(name)) for name in sorted(one.getFeatures())}
    if not any(gaps.values()):
        raise InseparableError("the two points have the same value for every feature")
    feature = max(gaps, key=gaps.__getitem__)
    return Split.between(feature, one.get(feature), other.get(feature))


def _numbers(mapping: Mapping[str, float]) -> dict[str, float]:
    return {name: finite(value) for name, value in mapping.items()}


@frozen
class Row:
    """One row of a table of numbers."""

    _mapping: dict[str, float] = field(converter=_numbers)

    def get(self, feature: str) -> float:
        try:
            return self._mapping[feature]
        except KeyError:
            raise unknown_feature(self, feature) from None

    def getFeatures(self) -> Set[str]:
        return frozenset(self._mapping)

    def partition(self, other: Classifiable) -> Split:
        return widest_split(self, other)

    def __hash__(self) -> int:
        return hash(frozenset(self._mapping.items()))
