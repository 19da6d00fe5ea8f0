"""Mails that carry their features, so that other cores can do the hashing for training."""

from collections.abc import Iterator, Sequence

from attrs import field, frozen

from classifier.classifiable import Classifiable
from classifier.email import Email
from classifier.text import as_email
from models.ngram.explaining import SAMPLE_CHARACTERS
from models.ngram.features import Features, batches
from models.ngram.hashing import featurise


@frozen(slots=False)
class Prepared(Email):
    """A mail's features, and only as much of its text as training reads besides."""

    features: Features = field(kw_only=True)


def prepare(data: Sequence[Classifiable]) -> list[Prepared]:
    """Raises IllegalArgumentException unless every point is an Email."""
    return [
        Prepared(as_email(point).content[:SAMPLE_CHARACTERS], features=row)
        for point, row in zip(data, rows(data), strict=True)
    ]


def features(data: Sequence[Classifiable]) -> Iterator[Features]:
    """The points' features in order, a batch at a time, whether they are prepared or not."""
    if any(isinstance(point, Prepared) for point in data):
        return batches(rows(data))
    return featurise([as_email(point) for point in data])


def rows(data: Sequence[Classifiable]) -> list[Features]:
    """Each point's features. Those of prepared points are not copied."""
    fresh = featurise([as_email(point) for point in data if not isinstance(point, Prepared)])
    made = (row for batch in fresh for row in batch.split())
    return [point.features if isinstance(point, Prepared) else next(made) for point in data]
