"""The lab's threshold, for any two-label model: a mail is spam when its odds are above it."""

import decimal
import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from attrs import frozen

from classifier.errors import IllegalArgumentException
from classifier.labels import ham_and_spam

# In natural-log odds. Stands in for certainty, so that every threshold can be written down.
_MAX_LOG_ODDS = 1e15
# Enough digits to land between any two neighbouring floats.
_MAX_DIGITS = 25
# Significant digits of a score that a person reads.
_USUAL_DIGITS = 3

# Commas count only between groups of three digits: in 0,001 or 1,5 the comma is a decimal one.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
# A power of ten as the lab prints it. Copied from a page, its exponent is no longer raised.
_TIMES_TEN = re.compile(r"\s*(?:[×x*]\s*10\s*\^\s*|×\s*10(?=-?[1-9]))")


@frozen
class Threshold:
    """A threshold, as a log and as `parse_odds` takes it, and what it costs."""

    log_odds: float
    odds: str
    ham_lost: int
    spam_missed: int


def log_odds(scores: Mapping[str, float], ham: str = "ham", spam: str = "spam") -> float:
    """The natural log of the odds that the input is spam."""
    return max(-_MAX_LOG_ODDS, min(scores[spam] - scores[ham], _MAX_LOG_ODDS))


def sides(scores: Mapping[str, float], spam_label: str | None = None) -> tuple[str, str]:
    """A model's labels as (ham, spam). Raises IllegalArgumentException if odds do not apply."""
    if len(scores) == 1:
        raise IllegalArgumentException(
            "this model gives labels but no scores, so a threshold does not apply; "
            "train one that does, such as ngram"
        )
    return ham_and_spam(scores, spam_label)


def decide(scores: Mapping[str, float], threshold: float, spam_label: str | None = None) -> str:
    """The spam label if the log odds are above the log `threshold`, else the other one."""
    ham, spam = sides(scores, spam_label)
    return spam if log_odds(scores, ham, spam) > threshold else ham


def find(log_odds: Sequence[float], is_spam: Sequence[bool]) -> tuple[Threshold, Threshold]:
    """The best threshold that catches all spam, and the best that loses no ham."""
    hams, spams = sorted_apart(log_odds, is_spam)
    below = bisect_left(hams, spams[0])
    catch_all = _within(hams[below - 1] if below else -math.inf, spams[0], hams, spams)
    return catch_all, losing_at_most(0, log_odds, is_spam)


def losing_at_most(rate: float, log_odds: Sequence[float], is_spam: Sequence[bool]) -> Threshold:
    """The threshold that misses the least spam while it loses at most this share of the ham."""
    hams, spams = sorted_apart(log_odds, is_spam)
    kept = len(hams) - math.floor(rate * len(hams) + 1e-9)
    low = hams[kept - 1] if kept > 0 else -math.inf
    missed = bisect_right(spams, low)
    high = spams[missed] if missed < len(spams) else math.inf
    # Ham that can be spared at no cost in spam is spared.
    spared = bisect_left(hams, high)
    return _within(hams[spared - 1] if spared else low, high, hams, spams)


def sorted_apart(
    log_odds: Sequence[float], is_spam: Sequence[bool]
) -> tuple[list[float], list[float]]:
    """The hams' log odds and the spams', each sorted. Raises unless there are both."""
    pairs = sorted(zip(log_odds, is_spam, strict=True))
    hams, spams = ([value for value, spam in pairs if spam == side] for side in (False, True))
    if not hams or not spams:
        raise IllegalArgumentException("finding a threshold needs both ham and spam in the data")
    return hams, spams


def parse_odds(text: str) -> float:
    """The log of odds such as `9`, `189,000`, `2.5e-400` or `2.5 × 10^8`.

    Raises IllegalArgumentException unless they are a number above 0.
    """
    number = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    number = _TIMES_TEN.sub("e", ungrouped(number), count=1)
    try:
        log = float(decimal.Decimal(number).ln(_context(_MAX_DIGITS)))
    except ArithmeticError:
        log = math.nan
    if not abs(log) <= 2 * _MAX_LOG_ODDS:
        raise IllegalArgumentException(
            f"odds are a number above 0, such as 0.5, 189,000 or 1e-5, not {text!r}"
        )
    return log


def ungrouped(number: str) -> str:
    """A number such as `189,000` without its commas. Any other text is returned as it is."""
    return number.replace(",", "") if _GROUPED.fullmatch(number) else number


def format_odds(log: float, digits: int = _USUAL_DIGITS) -> str:
    """The odds with this log, to so many digits, also past a float's range."""
    context = _context(digits)
    odds = decimal.Decimal(log).exp(context).normalize(context)
    return format(odds, "f" if -4 <= odds.adjusted() < 6 else "e")


def format_beside(log: float, threshold: float) -> str:
    """`format_odds`, with more digits where rounding would reach or cross the log `threshold`."""
    spellings = (format_odds(log, digits) for digits in range(_USUAL_DIGITS, _MAX_DIGITS + 1))
    side = _side(log, threshold)
    return next((s for s in spellings if _side(parse_odds(s), threshold) == side), format_odds(log))


def format_exactly(log: float) -> str:
    """The odds with this log, in as few digits as give it back, but for a float's last bit."""
    spellings = (format_odds(log, digits) for digits in range(1, _MAX_DIGITS + 1))
    return next(s for s in spellings if abs(parse_odds(s) - log) <= 2 * math.ulp(max(abs(log), 1)))


def between(low: float, high: float) -> str:
    """The shortest spelling of odds whose log is from `low` up to, but not at, `high`."""
    aim = high - 1 if low == -math.inf else low + 1 if high == math.inf else (low + high) / 2
    spellings = (format_odds(aim if aim < high else low, n) for n in range(1, _MAX_DIGITS + 1))
    return next(
        (s for s in spellings if low <= parse_odds(s) < high), format_odds(low, _MAX_DIGITS)
    )


def _side(log: float, threshold: float) -> int:
    return (log > threshold) - (log < threshold)


def _context(digits: int) -> decimal.Context:
    return decimal.Context(prec=digits, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


def _within(low: float, high: float, hams: list[float], spams: list[float]) -> Threshold:
    """A threshold `between` the two log odds, with its cost."""
    odds = between(low, high)
    log = parse_odds(odds)
    return Threshold(log, odds, len(hams) - bisect_right(hams, log), bisect_right(spams, log))
