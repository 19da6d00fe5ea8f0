"""Data augmentation: parts of the training texts, which the SVM must get right as well."""

from collections.abc import Iterator, Sequence

import numpy as np

from models.ngram.features import Features, Indices, batches
from models.ngram.prepared import Prepared
from models.ngram.scorer import Scorer, lead
from models.ngram.views import OF_HEADERS

# The share of the mails whose headers alone are an example, the most misleading first.
HEADERS_SHARE = 0.2

# The number of a training text, and the features of a part of it.
Extra = tuple[int, Features]


def extras(points: Sequence[Prepared], labels: Indices, spam: int, bayes: Scorer) -> list[Extra]:
    """The further examples for a spam filter. A quick `bayes` scorer picks the hard ones."""
    endings = [(i, point.ending) for i, point in enumerate(points) if point.ending]
    return [*endings, *_headers(points, labels, spam, bayes)]


def _headers(
    points: Sequence[Prepared], labels: Indices, spam: int, bayes: Scorer
) -> Iterator[Extra]:
    """Headers alone. Where the text is enough, the SVM would otherwise learn nothing from them."""
    mails = np.flatnonzero([bool(point.skim.email.headers) for point in points])

    def headers(numbers: Indices) -> Iterator[Features]:
        rows = [points[i].features for i in numbers.tolist()]
        return (batch.only(OF_HEADERS) for batch in batches(rows))

    odds = [x for each in headers(mails) for x in lead(bayes.by_view(each).sum(axis=1), spam)]
    order = np.argsort(np.where(labels[mails] == spam, 1, -1) * odds, kind="stable")
    hardest = mails[order[: int(HEADERS_SHARE * len(mails))]]
    rows = (row for each in headers(hardest) for row in each.split())
    return zip(hardest.tolist(), rows, strict=True)
