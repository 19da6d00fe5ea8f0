"""Where ham ends and spam begins, chosen from how the model scores mail that it has not seen."""

import math
from collections.abc import Mapping, Sequence

from attrs import frozen

# Losing a ham is taken to be as bad as reading this many spams.
_COST_OF_LOST_HAM = 10
# The share of held-out ham that may lie above the spam cut-off. People do mislabel a few.
_HAM_FLAGGED = 0.001
# The share of held-out spam that may lie below the ham cut-off.
_SPAM_PASSED = 0.01
# A few hams say little about the rest, so the cut-off rises by this over the root of their number.
_DOUBT = 20.0


@frozen
class Cutoffs:
    """Log odds of spam: below `ham` a mail is ham, from `spam` on it is spam, else unsure."""

    ham: float
    spam: float
    #: Estimated shares: ham called spam, spam not called spam, and all mail called unsure.
    ham_flagged: float
    spam_missed: float
    unsure: float


def log_odds(scores: Mapping[str, float]) -> float:
    """The natural log of the odds of spam."""
    return scores["spam"] - scores["ham"]


def choose(scores: Sequence[Mapping[str, float]], labels: Sequence[str]) -> Cutoffs:
    """Cautious cut-offs, from held-out scores for at least one ham and one spam."""
    odds = list(map(log_odds, scores))
    hams = sorted(x for x, label in zip(odds, labels, strict=True) if label == "ham")
    spams = sorted(x for x, label in zip(odds, labels, strict=True) if label == "spam")
    worst_ham = hams[-1 - int(_HAM_FLAGGED * len(hams))]
    spam = max(math.log(_COST_OF_LOST_HAM), worst_ham) + _DOUBT / math.sqrt(len(hams))
    ham = min(0.0, spams[int(_SPAM_PASSED * len(spams))])
    return Cutoffs(
        ham,
        spam,
        ham_flagged=_share(sum(x >= spam for x in hams), len(hams)),
        spam_missed=_share(sum(x < spam for x in spams), len(spams)),
        unsure=_share(sum(ham <= x < spam for x in odds), len(odds)),
    )


def _share(count: int, total: int) -> float:
    """Jeffreys' estimate, which never promises that an error cannot happen."""
    return (count + 0.5) / (total + 1)
