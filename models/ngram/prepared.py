"""Mails with their hashing done, so that other cores can do it for training."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.text import as_email
from models.ngram.features import Features, batches
from models.ngram.hashing import WINDOW, featurise
from models.ngram.skimming import Skim, skim
from models.ngram.stretches import ending

# A text of more characters has an ending that is long enough to learn from.
_LONG = WINDOW + 200


@frozen(eq=False)
class Prepared:
    """All that `ngram` needs of a mail. It is no `Email`, so other classifiers refuse it."""

    features: Features
    skim: Skim
    #: The features of the end of a text that is too long to be scored in one piece.
    ending: Features | None


Input = Classifiable | Prepared


def prepare(data: Sequence[Input]) -> list[Prepared]:
    """Raises IllegalArgumentException unless every point is an Email, or is prepared already."""
    emails = _unprepared(data)
    skimmed = skim(emails)
    long = {i: each.email for i, each in enumerate(skimmed) if len(each.email.content) > _LONG}
    ends = [ending(each) for each in long.values()]
    endings = dict(zip(long, rows(ends), strict=True))
    fresh = map(Prepared, rows(emails), skimmed, map(endings.get, range(len(emails))))
    return [point if isinstance(point, Prepared) else next(fresh) for point in data]


def features(data: Sequence[Input]) -> Iterator[Features]:
    """The points' features in order, a batch at a time, whether they are prepared or not."""
    emails = _unprepared(data)
    return featurise(emails) if len(emails) == len(data) else batches(rows(data))


def rows(data: Sequence[Input]) -> list[Features]:
    """Each point's features. Those of prepared points are not copied."""
    fresh = (row for batch in featurise(_unprepared(data)) for row in batch.split())
    return [point.features if isinstance(point, Prepared) else next(fresh) for point in data]


def skims(data: Sequence[Input]) -> list[Skim]:
    """Each point's skim."""
    fresh = iter(skim(_unprepared(data)))
    return [point.skim if isinstance(point, Prepared) else next(fresh) for point in data]


def _unprepared(data: Sequence[Input]) -> list[Email]:
    return [as_email(point) for point in data if not isinstance(point, Prepared)]
