"""Where ham ends and spam begins, chosen from how the model scores mail that it has not seen."""

import math
from collections.abc import Sequence

from attrs import frozen

# A model that has seen few spams gives low odds to all mail, ham included. So the odds that make a
# mail spam are even at this many spams, and grow with their number to this power...
_SPAMS_AT_EVEN_ODDS, _GROWTH_POWER = 10, 0.85
# ...up to these: losing a ham is taken to be as bad as reading 60 spams.
_MAX_ODDS = 60
# Fewer hams than this do not show all kinds of wanted mail. The odds are then multiplied by the
# factor by which the hams fall short, to this power.
ENOUGH_HAMS, _SHORTFALL_POWER = 500, 1.25
# A handful of hams cannot even be cross-validated. These log odds over their number are added.
_HANDFUL_LOG_ODDS = 4.0
# About the share of ham that those odds flag. A tenth of it needs ten times the odds.
_USUAL_HAM_LOST = 0.003
# No share can be promised to be zero, so the strictest setting aims at this one.
_LEAST_HAM_LOST = 1e-5
# The shares of held-out ham that may be flagged, and of held-out spam that may pass as ham.
# Held-out models have learned less than the final one, which therefore makes fewer mistakes.
_FALSE_POSITIVE_RATE, _FALSE_NEGATIVE_RATE = 0.006, 0.01
# The log odds by which such mail can move a cut-off. Beyond that, it is probably mislabelled.
_MAX_SHIFT = 3.0
# The log odds by which a spam scores higher under the final model than held out, where the model
# has seen fewer mails and none of its near-duplicates.
_FINAL_MODEL_GAIN = 0.8
# Flagged ham is too rare to count in a small store. The share that the cut-off aims at is worth
# as much as a count among this many hams.
_PRIOR_HAMS = 1000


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
    hams: Sequence[float], spams: Sequence[float], max_ham_lost: float | None = None
) -> Cutoffs:
    """Cautious cut-offs, from the held-out log odds of at least one ham and one spam.

    `max_ham_lost` is the share of ham that the user allows to be flagged.
    """
    hams, spams = sorted(hams, reverse=True), sorted(spams)
    least = _least_log_odds(len(hams), len(spams))
    aim = _USUAL_HAM_LOST if max_ham_lost is None else max(max_ham_lost, _LEAST_HAM_LOST)
    if max_ham_lost is None:
        spam = _clamp(least, _above(hams, _FALSE_POSITIVE_RATE), least + _MAX_SHIFT)
    else:
        spam = max(least + math.log(_USUAL_HAM_LOST / aim), _above(hams, max_ham_lost), 0.0)
    ham = _clamp(-_MAX_SHIFT, spams[int(_FALSE_NEGATIVE_RATE * len(spams))], 0.0)
    return Cutoffs(
        ham,
        spam,
        ham_flagged=(sum(x >= spam for x in hams) + aim * _PRIOR_HAMS) / (len(hams) + _PRIOR_HAMS),
        spam_missed=_share(sum(x + _FINAL_MODEL_GAIN < spam for x in spams), len(spams)),
        unsure=_share(sum(ham <= x < spam for x in [*hams, *spams]), len(hams) + len(spams)),
    )


def _least_log_odds(hams: int, spams: int) -> float:
    odds = min((spams / _SPAMS_AT_EVEN_ODDS) ** _GROWTH_POWER, _MAX_ODDS)
    odds *= max(ENOUGH_HAMS / hams, 1) ** _SHORTFALL_POWER
    return max(math.log(odds), 0.0) + _HANDFUL_LOG_ODDS / hams


def _above(descending: Sequence[float], share: float) -> float:
    """The lowest cut-off that no more than this share of the scores reach."""
    return math.nextafter(descending[int(share * len(descending))], math.inf)


def _clamp(low: float, value: float, high: float) -> float:
    return max(low, min(value, high))


def _share(count: int, total: int) -> float:
    """Jeffreys' estimate, which never promises that an error cannot happen."""
    return (count + 0.5) / (total + 1)
