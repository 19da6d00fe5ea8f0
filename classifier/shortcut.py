"""A way down a long path of a tree that does not visit every split on it.

The assignment's trees grow as chains: nearly every mail lacks a split's word and goes left.
Visiting each split would make training quadratic. A shortcut files a path's thresholds by
feature, so that one look-up for each feature finds the first split where a point turns off.
"""

from bisect import bisect_left, bisect_right
from math import inf, isnan
from typing import Generic, TypeVar

from attrs import Factory, define

from classifier.classifiable import Classifiable
from classifier.email import WORD_PERCENT, Email
from classifier.split import Split

_N = TypeVar("_N")


@define
class _Fences:
    """One feature's thresholds along a path, each tighter than the last, and their positions."""

    first: int
    floors: list[float] = Factory(list)
    floor_positions: list[int] = Factory(list)
    negated_ceilings: list[float] = Factory(list)
    ceiling_positions: list[int] = Factory(list)

    def add(self, threshold: float, stays_below: bool, position: int) -> None:
        if stays_below:
            bound, bounds, positions = -threshold, self.negated_ceilings, self.ceiling_positions
        else:
            bound, bounds, positions = threshold, self.floors, self.floor_positions
        if not bounds or bound > bounds[-1]:
            bounds.append(bound)
            positions.append(position)

    def exit(self, value: float, latest: int) -> int:
        """Where the value first turns off the path, or `latest` if that comes sooner."""
        if self.floors and value < self.floors[-1]:
            latest = min(latest, self.floor_positions[bisect_right(self.floors, value)])
        ceilings = self.negated_ceilings
        if ceilings and -value <= ceilings[-1]:
            latest = min(latest, self.ceiling_positions[bisect_left(ceilings, -value)])
        return latest


class Shortcut(Generic[_N]):
    """A downward path of nodes, each with its split."""

    def __init__(self, node: _N, split: Split) -> None:
        self._path = [(node, split)]
        self._by_feature: dict[str, _Fences] = {}
        self._by_word: dict[str, _Fences] = {}

    def extend(self, parent: _N, on_left: bool, node: _N, split: Split) -> bool:
        """Add a child of `parent` to the path, if it can go on there. Says whether it did."""
        last, above = self._path[-1]
        is_word = above.feature.startswith(WORD_PERCENT)
        # At a word, the path must go the way of the mails that lack it.
        if last is not parent or (is_word and not (on_left and above.threshold > 0)):
            return False
        position = len(self._path) - 1
        fences = self._by_feature.setdefault(above.feature, _Fences(position))
        fences.add(above.threshold, on_left, position)
        if is_word:
            self._by_word[above.feature.removeprefix(WORD_PERCENT)] = fences
        self._path.append((node, split))
        return True

    def follow(self, point: Classifiable) -> tuple[_N, Split]:
        """The last node of the path that the point reaches, and its split."""
        position = len(self._path) - 1
        if isinstance(point, Email) and type(point).get is Email.get:
            for word in self._by_word.keys() & point.counts.keys():
                fences = self._by_word[word]
                if fences.first < position:
                    position = fences.exit(point.get(WORD_PERCENT + word), position)
        else:
            for feature, fences in self._by_feature.items():
                if fences.first >= position:
                    break
                value = point.get(feature)
                position = fences.exit(inf if isnan(value) else value, position)
        return self._path[position]
