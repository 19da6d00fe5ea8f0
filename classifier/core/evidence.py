"""Why a classifier answered as it did, as data."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum

from attrs import field, frozen

from classifier.core.split import Split

#: The text of the evidence whose origin is the prior.
STARTING_ODDS = "starting odds"


class Origin(StrEnum):
    """Where a piece of evidence comes from."""

    CONTENT = "content"
    HEADERS = "headers"
    #: The starting odds, before anything is read.
    PRIOR = "prior"
    #: What no stretch of text accounts for, such as the input's length.
    OTHER = "other"


@frozen
class Evidence:
    """A piece of text that speaks for a label. `weight` is in natural-log odds, 0 or more."""

    text: str
    label: str
    weight: float
    origin: Origin = field(default=Origin.CONTENT, repr=False)


@frozen
class Step:
    """One split on the way through a tree, and the input's value for its feature."""

    split: Split
    value: float

    @property
    def below(self) -> bool:
        """Whether the input went left."""
        return self.value < self.split.threshold


def weigh(
    log_odds: Iterable[tuple[str, float]], label: str, rival: str, origin: Origin = Origin.CONTENT
) -> list[Evidence]:
    """Evidence, heaviest first, from texts and their log odds of `label` over `rival`."""
    found = [
        Evidence(text, label if odds > 0 else rival, abs(odds), origin) for text, odds in log_odds
    ]
    return heaviest_first(found)


def weigh_with_prior(
    log_odds: Iterable[tuple[str, float]], prior: float, label: str, rival: str
) -> list[Evidence]:
    """`weigh`, with the log odds that hold before anything is read as one more piece."""
    start = weigh([(STARTING_ODDS, prior)], label, rival, Origin.PRIOR)
    return heaviest_first([*start, *weigh(log_odds, label, rival)])


def strongest(reasons: Iterable[Evidence | Step], count: int) -> list[Evidence | Step]:
    """Every step, and the first `count` pieces of evidence for each label, label by label."""
    steps: list[Evidence | Step] = []
    by_label: dict[str, list[Evidence]] = {}
    for reason in reasons:
        if isinstance(reason, Step):
            steps.append(reason)
        else:
            by_label.setdefault(reason.label, []).append(reason)
    return steps + [item for items in by_label.values() for item in items[:count]]


def heaviest_first(evidence: Iterable[Evidence]) -> list[Evidence]:
    """The evidence in order of weight, without what weighs nothing."""
    return sorted((item for item in evidence if item.weight), key=lambda e: (-e.weight, e.text))
