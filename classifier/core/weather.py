"""An hour's weather as a data point."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from attrs import field, frozen

from classifier.core.classifiable import Classifiable
from classifier.core.row import finite, unknown_feature, widest_split
from classifier.core.split import Split
from classifier.errors import IllegalArgumentException


@frozen
class Weather:
    """The three measurements that the assignment's weather tree asks about."""

    FEATURES: ClassVar[frozenset[str]] = frozenset({"temperature", "humidity", "windSpeed"})

    temperature: float = field(converter=finite)
    humidity: float = field(converter=finite)
    windSpeed: float = field(converter=finite)

    def get(self, feature: str) -> float:
        if feature not in self.FEATURES:
            raise unknown_feature(self, feature)
        value: float = getattr(self, feature)
        return value

    def getFeatures(self) -> frozenset[str]:
        return self.FEATURES

    def partition(self, other: Classifiable) -> Split:
        return widest_split(self, other)

    @classmethod
    def toClassifiable(cls, row: Sequence[str]) -> Weather:
        """The weather in a row of the course's file: cells 3, 5 and 6, counted from 0."""
        if len(row) < 7:
            raise IllegalArgumentException(f"a weather row has 7 cells or more, not {len(row)}")
        return cls(temperature=row[3], humidity=row[5], windSpeed=row[6])
