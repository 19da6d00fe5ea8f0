"""Full training: a model and its cut-offs, from mail whose labels may be wrong."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from classifier import audit, registry
from classifier.core.base import Classifier
from classifier.mail.store import cutoffs, snapshot
from classifier.mail.store.cutoffs import Cutoffs
from classifier.thresholds import log_odds

# The held-out log odds against a label from which it is doubted. A spam gets more benefit of the
# doubt, because an inbox holds more strays than Junk does, and hard spam is the most instructive.
DOUBT_LIMITS = {"ham": 1.5, "spam": 3.0}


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
    train = registry.get(snapshot.CLASSIFIER)
    review = audit.review(train, data, labels, limits=DOUBT_LIMITS, trusted=corrections)
    odds = list(map(log_odds, review.scores))
    kept = [i for i in range(len(labels)) if i not in review.set_aside]
    chosen = cutoffs.choose([odds[i] for i in kept], [labels[i] for i in kept], max_ham_lost)
    return Fit(review.model, chosen, odds, review.set_aside)


def is_doubted(label: str, odds: float) -> bool:
    """Whether held-out log odds of spam speak clearly against a label."""
    return (odds if label == "ham" else -odds) > DOUBT_LIMITS[label]
