"""Speed for `tree.py`: a way down a long path that does not visit every split on it.

The assignment's trees grow as chains: nearly every mail lacks a split's word and goes left.
Visiting each split would make training quadratic. The index files a path's thresholds by
feature, so that one look-up for each feature finds the first split where a point turns off.
"""

from bisect import bisect_left, bisect_right
from math import inf, isnan
from threading import Lock
from typing import Generic, Protocol, Self, TypeVar

from attrs import Factory, define

from classifier.core.classifiable import Classifiable
from classifier.core.email import WORD_PERCENT, Email
from classifier.core.split import Split


class Node(Protocol):
    """A leaf, or a split with two children. A split, once in the tree, stays where it is."""

    split: Split | None
    left: Self
    right: Self


_N = TypeVar("_N", bound=Node)


class PathIndex(Generic[_N]):
    """The paths of one tree. It finds them as they are walked, and keeps up as the tree grows."""

    def __init__(self) -> None:
        self._paths: dict[_N, _Path[_N]] = {}
        self._lock = Lock()  # Threads may share a tree.

    def skip_ahead(self, node: _N, point: Classifiable) -> _N:
        """A node that the point reaches from this one: itself, or a split further down."""
        if node.split is None:
            return node
        path = self._paths.get(node) or self._paths.setdefault(node, _Path(node))
        if path.next_split() is not None:
            with self._lock:
                while (child := path.next_split()) is not None:
                    path.append(child)
        return path.follow(point)


@define
class _Bounds:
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


class _Path(Generic[_N]):
    """A downward path of splits."""

    def __init__(self, first: _N) -> None:
        self._nodes = [first]
        self._by_feature: dict[str, _Bounds] = {}
        self._by_word: dict[str, _Bounds] = {}

    def next_split(self) -> _N | None:
        """The child of the last node with which the path can go on, if there is one."""
        last = self._nodes[-1]
        assert last.split is not None
        if last.split.feature.startswith(WORD_PERCENT):
            # At a word, the path must go the way of the mails that lack it.
            return last.left if last.left.split and last.split.threshold > 0 else None
        return last.left if last.left.split else last.right if last.right.split else None

    def append(self, child: _N) -> None:
        position, last = len(self._nodes) - 1, self._nodes[-1]
        assert last.split is not None
        feature = last.split.feature
        bounds = self._by_feature.setdefault(feature, _Bounds(position))
        bounds.add(last.split.threshold, child is last.left, position)
        if feature.startswith(WORD_PERCENT):
            self._by_word[feature.removeprefix(WORD_PERCENT)] = bounds
        self._nodes.append(child)

    def follow(self, point: Classifiable) -> _N:
        """The last node of the path that the point reaches."""
        position = len(self._nodes) - 1
        if isinstance(point, Email) and type(point).get is Email.get:
            for word in self._by_word.keys() & point.counts.keys():
                bounds = self._by_word[word]
                if bounds.first < position:
                    position = bounds.exit(point.get(WORD_PERCENT + word), position)
        else:
            for feature, bounds in self._by_feature.items():
                if bounds.first >= position:
                    break
                value = point.get(feature)
                position = bounds.exit(inf if isnan(value) else value, position)
        return self._nodes[position]
