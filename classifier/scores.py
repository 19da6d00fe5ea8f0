"""A model's scores, which are natural logs of unnormalised probabilities, in other forms."""

import math
import sys
from collections.abc import Mapping


def finite(scores: Mapping[str, float]) -> dict[str, float]:
    """The scores as JSON can hold them: the largest float stands for infinity."""
    largest = sys.float_info.max
    return {label: max(-largest, min(float(score), largest)) for label, score in scores.items()}


def chance(log_odds: float) -> float:
    """The probability that has these log odds."""
    return (1 + math.tanh(log_odds / 2)) / 2


def probability(scores: Mapping[str, float], label: str) -> float | None:
    """The chance that the scores give the label. None if the model scores only its own answer."""
    if len(scores) < 2:
        return None
    logs = finite(scores)
    top = max(logs.values())
    return math.exp(logs[label] - top) / sum(math.exp(log - top) for log in logs.values())
