"""Where ham ends and spam begins, chosen from how the model scores mail that it has not seen."""

import math
from collections.abc import Sequence

from attrs import frozen

# Losing a ham is taken to be as bad as reading 40 spams.
_LOG_COST_RATIO = math.log(40)
# A few hams say little about the rest, so these log odds, over the root of their number, are added.
_SMALL_SAMPLE_MARGIN = 2.0
# A model that saw mostly spam expects mostly spam, with about this share of the log of the ratio.
_PRIOR_SHIFT = 0.7
# The shares of held-out ham that may be flagged, and of held-out spam that may pass as ham.
_FALSE_POSITIVE_RATE, _FALSE_NEGATIVE_RATE = 0.003, 0.01
# The log odds by which such mail can move a cut-off. Beyond that, it is probably mislabelled.
_MAX_SHIFT = 3.0


@frozen
class Cutoffs:
    """Log odds of spam: below `ham` a mail is ham, from `spam` on it is spam, else unsure."""

    ham: float
    spam: float
    #: Estimated shares: ham called spam, spam not called spam, and all mail called unsure.
    ham_flagged: float
    spam_missed: float
    unsure: float


def choose(
    odds: Sequence[float], labels: Sequence[str], max_ham_lost: float | None = None
) -> Cutoffs:
    """Cautious cut-offs, from held-out scores for at least one ham and one spam."""
    hams = sorted(x for x, label in zip(odds, labels, strict=True) if label == "ham")
    spams = sorted(x for x, label in zip(odds, labels, strict=True) if label == "spam")
    prior_shift = _PRIOR_SHIFT * max(0.0, math.log(len(spams) / len(hams)))
    least = _LOG_COST_RATIO + _SMALL_SAMPLE_MARGIN / math.sqrt(len(hams)) + prior_shift
    spam = _clamp(least, hams[-1 - int(_FALSE_POSITIVE_RATE * len(hams))], least + _MAX_SHIFT)
    ham = _clamp(-_MAX_SHIFT, spams[int(_FALSE_NEGATIVE_RATE * len(spams))], 0.0)
    return Cutoffs(
        ham,
        spam,
        ham_flagged=_share(sum(x >= spam for x in hams), len(hams)),
        spam_missed=_share(sum(x < spam for x in spams), len(spams)),
        unsure=_share(sum(ham <= x < spam for x in odds), len(odds)),
    )


def _clamp(low: float, value: float, high: float) -> float:
    return max(low, min(value, high))


def _share(count: int, total: int) -> float:
    """Jeffreys' estimate, which never promises that an error cannot happen."""
    return (count + 0.5) / (total + 1)
