"""Full training: a model and its cut-offs, from mail whose labels may be wrong."""

import math
from collections.abc import Collection, Sequence
from statistics import median
from typing import Any, NamedTuple

from classifier import audit, registry
from classifier.core.base import Classifier
from classifier.mail.store import cutoffs, snapshot
from classifier.mail.store.cutoffs import Cutoffs
from classifier.mail.store.standing import LABELS, against
from classifier.thresholds import log_odds

# Times that strays are set aside and the model is trained again. Each uncovers more of them.
_ROUNDS = 3
# Log odds added to the break-even limit. A hard ham that is set aside costs more than a stray
# spam that is kept, because it is the only example of its kind.
_BENEFIT_OF_THE_DOUBT = 0.5


class Fit(NamedTuple):
    """What full training gives."""

    model: Classifier
    cutoffs: Cutoffs
    #: Each mail's log odds of spam, by a model that had not learned it.
    odds: list[float]
    #: The positions of the mails that the model was trained without.
    doubted: Collection[int]


def fit(
    data: Sequence[Any],
    labels: Sequence[str],
    corrections: Collection[int] = (),
    max_ham_lost: float | None = None,
) -> Fit:
    """Train on prepared mails of both labels. Those at `corrections` are never doubted."""
    review = audit.review(
        registry.get(snapshot.CLASSIFIER),
        data,
        labels,
        limits=lambda scores: _limits(list(map(log_odds, scores)), labels),
        trusted=corrections,
        rounds=_ROUNDS,
    )
    odds = list(map(log_odds, review.scores))
    kept = [position for position in range(len(labels)) if position not in review.set_aside]
    hams, spams = ([odds[i] for i in kept if labels[i] == label] for label in LABELS)
    return Fit(review.model, cutoffs.choose(hams, spams, max_ham_lost), odds, review.set_aside)


def _limits(odds: Sequence[float], labels: Sequence[str]) -> dict[str, float]:
    """For each label, the log odds against it from which a mail is likelier a stray than hard.

    Strays score as the other label's mails do, so half of them lie beyond that label's median,
    where hardly any rightly labelled mail does. That gives their number, and Bayes's rule the
    limit: the cleaner a folder, the more it takes to doubt a mail in it.
    """
    limits = {}
    for label in LABELS:
        own = [against(label, x) for x, each in zip(odds, labels, strict=True) if each == label]
        other = [against(label, x) for x, each in zip(odds, labels, strict=True) if each != label]
        typical = median(other)
        strays = 2 * sum(x > typical for x in own) + 0.5  # The half keeps the limit finite.
        limits[label] = max(math.log(len(other) / strays) + _BENEFIT_OF_THE_DOUBT, 0.0)
    return limits
