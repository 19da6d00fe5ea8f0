"""The contract of every classifier: three methods to write, and defaults for the rest."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self, TextIO

from classifier.core.classifiable import Classifiable
from classifier.core.evidence import Evidence, Step
from classifier.errors import IllegalArgumentException
from classifier.labels import accuracy_by_label
from classifier.validation import check_lists


class Classifier(ABC):
    """A trained model. `cls(data, results, **settings)` trains one."""

    #: The kinds of data point that it trains on.
    accepts: ClassVar[tuple[type, ...]] = (object,)
    #: Whether it is trained only where the user names it, as when training downloads something.
    only_when_named: ClassVar[bool] = False

    @abstractmethod
    def canClassify(self, input: Classifiable) -> bool:
        """Whether the input has every feature that this model needs."""

    @abstractmethod
    def classify(self, input: Classifiable) -> str:
        """The predicted label. Raises IllegalArgumentException unless `canClassify(input)`."""

    @abstractmethod
    def save(self, stream: TextIO) -> None:
        """Write the model as text."""

    def calculateAccuracy(
        self, data: Sequence[Classifiable], labels: Sequence[str]
    ) -> dict[str, float]:
        """The share of right answers: "Overall" first, then each true label in sorted order.

        Raises IllegalArgumentException on empty or unequal lists, on a point that cannot be
        classified, and on a label named "Overall".
        """
        check_lists(data, labels)
        if not all(map(self.canClassify, data)):
            raise IllegalArgumentException("this model cannot classify every point in the data")
        return accuracy_by_label(labels, self.classify_many(data))

    def scores(self, input: Classifiable) -> dict[str, float]:
        """Label -> natural log of an unnormalised probability. By default, one label only."""
        return {self.classify(input): 0.0}

    def explain(self, input: Classifiable) -> Sequence[Evidence] | Sequence[Step] | None:
        """The evidence, heaviest first, or the path through a tree. None if it cannot say."""
        return None

    def deciding_stretch(self, input: Classifiable) -> slice | None:
        """The part of a text's `content` that its scores rest on. None if that is all of it."""
        return None

    def most_telling(self) -> Sequence[Evidence] | None:
        """What weighs most in any input, heaviest first. None if it cannot say."""
        return None

    def classify_many(self, inputs: Sequence[Classifiable]) -> list[str]:
        """`classify` for a batch."""
        return [self.classify(input) for input in inputs]

    def scores_many(self, inputs: Sequence[Classifiable]) -> list[dict[str, float]]:
        """`scores` for a batch."""
        if type(self).scores is Classifier.scores:
            return [{label: 0.0} for label in self.classify_many(inputs)]
        return [self.scores(input) for input in inputs]

    @classmethod
    def prepare(cls, data: Sequence[Classifiable]) -> Sequence[Any]:
        """Do a batch's label-free share of training, perhaps on another core or machine.

        Returns one item a point, of any type, and only this class is ever given them. Training on
        them must give the same model as training on `data`.
        """
        return data

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        """Read what `save` wrote. Raises IllegalArgumentException on anything else."""
        raise IllegalArgumentException(
            f"a {cls.__name__} cannot be loaded, since the class has no load method; write one"
        )
