"""How the pages show scores, which span hundreds of powers of ten."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Self

from attrs import frozen
from markupsafe import Markup

from classifier.core.evidence import Evidence, Step
from classifier.thresholds import format_odds

LOG_10 = math.log(10)
# A word is marked from a factor of 1.5 either way, and more deeply from 4 and from 20.
SHADES = [math.log(factor) for factor in (1.5, 4, 20)]
# Enough for every word of an ordinary mail.
MAX_ROWS = 300


def odds(log: float) -> Markup:
    """A score as HTML, such as 12.5 or 3.1 × 10⁸."""
    digits, _, power = format_odds(log).partition("e")
    if not power:
        return Markup.escape(f"{int(digits):,}" if digits.isdigit() else digits)
    return Markup("{}&nbsp;×&nbsp;10<sup>{}</sup>").format(
        digits, str(int(power)).replace("-", "−")
    )


def shade(log: float) -> int:
    """How deeply to mark a word with this log score: 0 for not at all, up to 3."""
    return sum(abs(log) >= least for least in SHADES)


@frozen
class Share:
    """A row of the table of words. `share` is its part of all the weight, from 0 to 1."""

    text: str
    label: str
    log_factor: float
    share: float


def shares(evidence: Sequence[Evidence], spam_label: str | None) -> list[Share]:
    """The heaviest evidence. A factor above 1 is towards spam, where a label means spam."""
    total = sum(item.weight for item in evidence)
    return [
        Share(
            item.text,
            item.label,
            item.weight if spam_label in (item.label, None) else -item.weight,
            item.weight / total,
        )
        for item in evidence[:MAX_ROWS]
    ]


def stretches(path: Sequence[Step]) -> list[list[Step]]:
    """A tree's path, with each run of questions about words that the text lacks as one stretch."""
    found = []
    for lacking, run in groupby(path, key=lambda step: step.below and step.value == 0):
        steps = list(run)
        found += [steps] if lacking else [[step] for step in steps]
    return found


@frozen
class Axis:
    """A logarithmic scale from 10 to the power of -`reach` up to 10 to the power of `reach`."""

    reach: int

    @classmethod
    def around(cls, logs: Iterable[float]) -> Self:
        """The narrowest round scale that has all these log scores inside it."""
        return cls(10 * (int(max(map(abs, logs)) / LOG_10) // 10 + 1))

    def power(self, log: float) -> float:
        """The score's power of ten, or the nearest one on the scale."""
        return max(-self.reach, min(log / LOG_10, self.reach))

    def place(self, log: float) -> str:
        """How far along the scale the score lies, as an SVG length."""
        return f"{50 + 50 * self.power(log) / self.reach:.2f}%"
