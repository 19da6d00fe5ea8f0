"""Mails reduced to their features, so that other cores can do the hashing for training."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from classifier.core.classifiable import Classifiable
from classifier.text import as_email
from models.ngram.explaining import SAMPLE_CHARACTERS
from models.ngram.features import Features, batches
from models.ngram.hashing import featurise


@frozen(eq=False)
class Prepared:
    """All that `ngram` needs of a mail. It is no `Email`, so other classifiers refuse it."""

    features: Features
    #: The start of the text, from which `most_telling` takes its words.
    excerpt: str


Input = Classifiable | Prepared


def prepare(data: Sequence[Input]) -> list[Prepared]:
    """Raises IllegalArgumentException unless every point is an Email, or is prepared already."""
    fresh = featurise([as_email(point) for point in data if not isinstance(point, Prepared)])
    made = (row for batch in fresh for row in batch.split())
    return [
        point
        if isinstance(point, Prepared)
        else Prepared(next(made), as_email(point).content[:SAMPLE_CHARACTERS])
        for point in data
    ]


def features(data: Sequence[Input]) -> Iterator[Features]:
    """The points' features in order, a batch at a time, whether they are prepared or not."""
    emails = [as_email(point) for point in data if not isinstance(point, Prepared)]
    return featurise(emails) if len(emails) == len(data) else batches(rows(data))


def rows(data: Sequence[Input]) -> list[Features]:
    """Each point's features. Those of prepared points are not copied."""
    return [point.features for point in prepare(data)]
