"""What the mail store needs from a classifier, beyond `Classifier`."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from classifier.core.classifiable import Classifiable


@runtime_checkable
class IncrementalClassifier(Protocol):
    """A classifier that can go on learning, and gives cross-validated scores."""

    def learn(self, data: Sequence[Classifiable], results: Sequence[str]) -> None:
        """Fit these examples too, starting from the present model, also after `load`.

        The time depends on the examples given, not on how many came before. Raises
        IllegalArgumentException on a label that the model was not trained with.
        """

    def held_out_scores(self) -> Sequence[dict[str, float]]:
        """For each training example in order, its `scores` had it been left out of training.

        Empty for a model that was loaded.
        """
