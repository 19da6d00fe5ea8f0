"""How the pages show scores, which span hundreds of powers of ten."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Self

from attrs import frozen
from markupsafe import Markup

from classifier import thresholds
from classifier.core.evidence import Step
from classifier.lab.counts import MAX_POISON
from classifier.lab.sets import Trial

LOG_10 = math.log(10)
# A word is marked from a factor of 1.5 either way, and more deeply from 4 and from 20.
SHADES = [math.log(factor) for factor in (1.5, 4, 20)]
# In spams. The steps are fine where the demo filter's verdicts move, and coarse beyond.
POISON_STOPS = [*range(0, 5001, 100), 10_000, 20_000, 50_000, MAX_POISON]
# Significant digits of a word's share: the usual three, up to all that a float holds.
_PERCENT_DIGITS = range(3, 18)


def odds(log: float, threshold: float) -> Markup:
    """A score as HTML, such as 12.5 or 3.1 × 10⁸, on its true side of the log `threshold`."""
    return _as_html(thresholds.format_beside(log, threshold))


def exact_odds(log: float) -> Markup:
    """A threshold as HTML, with all its digits."""
    return _as_html(thresholds.format_exactly(log))


def shade(log: float) -> int:
    """How deeply to mark a word with this log score: 0 for not at all, up to 3."""
    return sum(abs(log) >= least for least in SHADES)


def stretches(path: Sequence[Step]) -> list[list[Step]]:
    """A tree's path, with each run of questions about words that the text lacks as one stretch."""
    found = []
    for lacking, run in groupby(path, key=lambda step: step.below and step.value == 0):
        steps = list(run)
        found += [steps] if lacking else [[step] for step in steps]
    return found


def percents(step: Step) -> list[str]:
    """A step's value and threshold as percentages, with enough digits to show which is less."""
    for digits in _PERCENT_DIGITS:
        shown = [f"{100 * Decimal(n):.{digits}g}" for n in (step.value, step.split.threshold)]
        if (Decimal(shown[0]) < Decimal(shown[1])) == step.below:
            break
    return [format(Decimal(each).normalize(), "f") for each in shown]


@frozen
class Axis:
    """A logarithmic scale from 10 to the power of -`reach` up to 10 to the power of `reach`."""

    reach: int

    @classmethod
    def around(cls, logs: Iterable[float]) -> Self:
        """The narrowest round scale that has all these log scores inside it."""
        return cls(10 * (int(max(map(abs, logs)) / LOG_10) // 10 + 1))

    def place(self, log: float) -> str:
        """How far along the scale the score lies, as an SVG length. It stops at the ends."""
        power = max(-self.reach, min(log / LOG_10, self.reach))
        return f"{50 + 50 * power / self.reach:.2f}%"


@frozen
class Slider:
    """The values that a slider offers, as one would type them, and which of them it stands at."""

    stops: list[str]
    position: int

    @classmethod
    def for_threshold(cls, axis: Axis, trial: Trial) -> Self:
        """The axis's powers of ten, and a stop between any two scores that those do not part.

        So the slider reaches every result that any threshold gives.
        """
        powers = range(-axis.reach, axis.reach + 1)
        spellings = [thresholds.format_odds(power * LOG_10) for power in powers]
        stops = {thresholds.parse_odds(each): each for each in spellings}
        scores = sorted({verdict.log_score for verdict in trial.verdicts})
        for low, high in pairwise([-math.inf, *scores, math.inf]):
            if not any(low <= log < high for log in stops):
                inside = thresholds.between(low, high)
                stops[thresholds.parse_odds(inside)] = inside
        logs = sorted(stops)
        return cls([stops[log] for log in logs], max(0, bisect_right(logs, trial.threshold) - 1))

    @classmethod
    def for_poison(cls, spams: int) -> Self:
        """Numbers of poisoned spams."""
        return cls(list(map(str, POISON_STOPS)), bisect_right(POISON_STOPS, spams) - 1)


def _as_html(spelling: str) -> Markup:
    digits, _, power = spelling.partition("e")
    if not power:
        return Markup.escape(f"{Decimal(digits):,}")
    return Markup("{}&nbsp;×&nbsp;10<sup>{}</sup>").format(
        digits, str(int(power)).replace("-", "−")
    )
