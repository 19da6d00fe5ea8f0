"""The assignment's classification tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self, TextIO, cast

from attrs import define, field

from classifier.core import treefile
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.evidence import Step
from classifier.core.split import Split
from classifier.errors import IllegalArgumentException, InseparableError
from classifier.validation import check_training, describe
from models.path_index import PathIndex


class ClassificationTree(Classifier):
    """The assignment's tree, which adds one split for each example that it gets wrong."""

    @define(eq=False, repr=False)
    class _ClassificationNode:
        """A split with two children, or a leaf with a label and the point that made it."""

        split: Split | None = None
        label: str = ""
        point: Classifiable | None = None
        left: _Node = field(init=False)
        right: _Node = field(init=False)

    def __init__(
        self, data: Sequence[Classifiable] | TextIO, results: Sequence[str] | None = None
    ) -> None:
        """Train on `data` and its labels in `results`, or load the tree in a text stream.

        Raises IllegalArgumentException on empty or unequal lists, and on a bad file.
        """
        if results is not None:
            self._train(cast(Sequence[Classifiable], data), results)
        elif hasattr(data, "read"):
            self._build(treefile.read(cast(TextIO, data)))
        else:
            raise IllegalArgumentException("give an open tree file, or points and their labels")

    def canClassify(self, input: Classifiable) -> bool:
        """Whether the input has every feature that the tree's splits ask about."""
        if not hasattr(input, "getFeatures"):
            return False
        offered = input.getFeatures()
        return all(
            name in offered or spellings.issubset(offered)
            for name, spellings in self._features.items()
        )

    def classify(self, input: Classifiable) -> str:
        """The predicted label. Raises IllegalArgumentException unless `canClassify(input)`."""
        self._check(input)
        return self._descend(input)[1].label

    def save(self, stream: TextIO) -> None:
        """Write the tree in pre-order. Raises, writing nothing, if a label does not fit a line."""
        treefile.write(self._entries(), stream)

    def explain(self, input: Classifiable) -> list[Step]:
        """The splits that the input meets, from the root down."""
        self._check(input)
        path, node = [], self._root
        while node.split is not None:
            path.append(Step(node.split, input.get(node.split.feature)))
            node = node.left if path[-1].below else node.right
        return path

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        return cls(stream)

    def _clear(self) -> None:
        # Each feature that the splits name, such as wordPercent, and its full spellings.
        self._features: dict[str, set[str]] = {}
        self._paths: PathIndex[_Node] = PathIndex()

    def _train(self, data: Sequence[Classifiable], results: Sequence[str]) -> None:
        """The assignment's algorithm: classify each example, and split the leaf if it is wrong."""
        check_training(data, results, min_labels=1)
        self._clear()
        examples = zip(data, results, strict=True)
        point, label = next(examples)
        self._root = _Node(label=label, point=point)
        for point, label in examples:
            parent, leaf = self._descend(point)
            if leaf.label != label:
                self._part(parent, leaf, _Node(label=label, point=point))

    def _part(self, parent: _Node | None, old: _Node, new: _Node) -> None:
        """Put a split of two leaves in the old one's place, if any split parts their points."""
        assert old.point is not None
        assert new.point is not None
        try:
            split = old.point.partition(new.point)
        except InseparableError:
            return
        old_goes_left = split.evaluate(old.point)
        if old_goes_left != split.evaluate(new.point):
            node = _Node(split)
            node.left, node.right = (old, new) if old_goes_left else (new, old)
            self._attach(node, parent, on_left=parent is not None and parent.left is old)

    def _descend(self, point: Classifiable) -> tuple[_Node | None, _Node]:
        """Walk down from the root. Returns the parent of the leaf that is reached, and the leaf."""
        parent, node = None, self._root
        while node.split is not None:
            parent = node
            node = node.left if node.split.evaluate(point) else node.right
            # This line is only for speed. Without it, the walk ends at the same leaf.
            node = self._paths.skip_ahead(node, point)
        return parent, node

    def _attach(self, node: _Node, parent: _Node | None, on_left: bool) -> None:
        """Make the node a child of `parent`, or with no parent the root."""
        if parent is None:
            self._root = node
        elif on_left:
            parent.left = node
        else:
            parent.right = node
        if node.split is not None:
            self._features.setdefault(node.split.getFeature(), set()).add(node.split.feature)

    def _build(self, entries: Sequence[treefile.Entry]) -> None:
        """Make the tree whose splits and labels, in pre-order, are these."""
        self._clear()
        nodes: list[_Node] = []
        for entry, parent, on_left in treefile.placed(entries):
            nodes.append(_Node(entry) if isinstance(entry, Split) else _Node(label=entry))
            self._attach(nodes[-1], None if parent is None else nodes[parent], on_left)

    def _entries(self) -> Iterator[treefile.Entry]:
        """The splits and labels in pre-order: a node, then its left side, then its right."""
        waiting = [self._root]
        while waiting:
            node = waiting.pop()
            yield node.split or node.label
            if node.split is not None:
                waiting += [node.right, node.left]

    def _check(self, input: Classifiable) -> None:
        if not self.canClassify(input):
            needed = ", ".join(sorted(self._features))
            raise IllegalArgumentException(
                f"this tree asks about {needed}, so it cannot classify {describe(input)}"
            )

    # Copying and pickling would otherwise recurse once for each level.
    def __getstate__(self) -> list[treefile.Entry]:
        return list(self._entries())

    def __setstate__(self, entries: list[treefile.Entry]) -> None:
        self._build(entries)


_Node = ClassificationTree._ClassificationNode
