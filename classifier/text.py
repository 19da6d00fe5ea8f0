"""The common ground of the classifiers that give scores to text."""

from abc import abstractmethod
from collections.abc import Sequence

from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.labels import best
from classifier.validation import describe


class TextClassifier(Classifier):
    """Takes any Email, and answers with the label that `scores` puts highest."""

    accepts = (Email,)

    @abstractmethod
    def scores(self, input: Classifiable) -> dict[str, float]:
        """Label -> natural log of an unnormalised probability, for every label."""

    def canClassify(self, input: Classifiable) -> bool:
        return isinstance(input, Email)

    def classify(self, input: Classifiable) -> str:
        return best(self.scores(input))

    def classify_many(self, inputs: Sequence[Classifiable]) -> list[str]:
        return [best(scores) for scores in self.scores_many(inputs)]


def as_email(point: Classifiable) -> Email:
    """The point itself. Raises IllegalArgumentException unless it is an Email."""
    if not isinstance(point, Email):
        raise IllegalArgumentException(f"this model classifies text, not {describe(point)}")
    return point
