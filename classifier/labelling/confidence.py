"""How far to trust a model's answers, judged by how its held-out answers fared.

The plain share of right held-out answers misleads when the labelled examples were chosen for being
hard. The chance that an answer is right, given how sure the model was of it, depends far less on
how they were chosen. So that chance is what is learned here, by Platt scaling.
"""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from classifier.audit.held_out import Scores, fold_models, log_odds_against, scoring_model
from classifier.core.classifiable import Classifiable
from classifier.labels import best
from classifier.settings import Trainer

# The prior on the slope and the intercept: the model's own odds are right, give or take a half.
PRIOR_MEAN = np.array([1.0, 0.0])
PRIOR_PRECISION = 4.0
# A surer answer is never taken for a worse one, whatever a few examples say.
MIN_SLOPE = 0.1
# Log odds beyond these, about 1,000 to 1, are cut off: naive Bayes claims far more than it knows.
MAX_LOG_ODDS = 7.0
# Each step is sure to improve the fit, and this many bring it to rest.
_STEPS = 300
# Inputs that the models of cross-validation answer: enough to know their mean chance to 1% or so.
_SAMPLE_INPUTS = 400
# Standard deviations from an estimate to the bound that holds in 39 cases of 40.
_DEVIATIONS = 1.96


def sureness(scores: Scores) -> float:
    """The model's own log odds that its answer is right."""
    return -log_odds_against(best(scores), scores)


@frozen
class Calibration:
    """Turns a model's `sureness` into the chance that its answer is right."""

    slope: float
    intercept: float
    #: How many labelled examples it rests on.
    examples: int
    #: The chance that a new input's label is among theirs, by the Good-Turing estimate.
    coverage: float = 1.0

    @classmethod
    def fit(cls, held_out: Sequence[Scores], labels: Sequence[str]) -> Self:
        """Fit a logistic regression of being right on being sure."""
        # A label's only example, held out, stands for the inputs whose label nobody has given yet.
        counts = Counter(labels)
        fair = [pair for pair in zip(held_out, labels, strict=True) if counts[pair[1]] > 1]
        inputs = np.column_stack([_clipped([sureness(s) for s, _ in fair]), np.ones(len(fair))])
        right = np.array([best(scores) == label for scores, label in fair])
        # Böhning's bound on the curvature, with which no step can overshoot.
        curvature = inputs.T @ inputs / 4 + PRIOR_PRECISION * np.eye(2)
        fit = PRIOR_MEAN
        for _ in range(_STEPS):
            errors = _sigmoid(inputs @ fit) - right
            gradient = inputs.T @ errors + PRIOR_PRECISION * (fit - PRIOR_MEAN)
            fit = fit - np.linalg.solve(curvature, gradient)
        return cls(
            max(float(fit[0]), MIN_SLOPE), float(fit[1]), len(labels), len(fair) / len(labels)
        )

    def chances(self, log_odds: Sequence[float]) -> list[float]:
        """For each answer's `sureness`, the chance that it is right.

        A chance above a half is lowered by Laplace's rule of succession, since twenty examples
        cannot vouch for 99%.
        """
        fitted = self.coverage * _sigmoid(self.slope * _clipped(log_odds) + self.intercept)
        smoothed: list[float] = (
            fitted - np.maximum(2 * fitted - 1, 0) / (self.examples + 2)
        ).tolist()
        return smoothed


def chances(
    train: Trainer,
    data: Sequence[Classifiable],
    labels: Sequence[str],
    inputs: Sequence[Classifiable],
    log_odds: Sequence[float],
) -> list[float]:
    """The chance that each answer to `inputs` is right, from the `sureness` of a model of `data`.

    That model is surer than those of cross-validation, and not always as much better. So they
    answer a sample of the inputs too, and each answer gets the chance of theirs of equal rank.
    """
    sample = random.Random(0).sample(range(len(inputs)), min(len(inputs), _SAMPLE_INPUTS))
    held_out: list[Scores] = []
    truth: list[str] = []
    sampled: list[float] = []
    for model, tested in fold_models(partial(scoring_model, train), data, labels):
        held_out += model.scores_many([data[position] for position in tested])
        truth += [labels[position] for position in tested]
        sampled += map(sureness, model.scores_many([inputs[position] for position in sample]))
    blind_guess = 1 / len(set(labels))
    if not held_out:
        return [blind_guess] * len(inputs)
    theirs = Calibration.fit(held_out, truth).chances(sampled)
    ordered = np.sort(log_odds)
    ranks = (ordered.searchsorted(log_odds, "left") + ordered.searchsorted(log_odds, "right")) / 2
    quantiles = np.interp(ranks, np.linspace(0, len(inputs), len(theirs)), sorted(theirs))
    matched: list[float] = np.maximum(quantiles, blind_guess).tolist()
    return matched


def lower_bound(accuracy: float, examples: int, answers: int) -> float:
    """The share of so many answers that is very likely right, by Wilson's score interval."""
    spread = _DEVIATIONS**2 * (1 / examples + 1 / answers)
    reach: float = (spread * accuracy * (1 - accuracy) + spread**2 / 4) ** 0.5
    return (accuracy + spread / 2 - reach) / (1 + spread)


def _clipped(log_odds: Sequence[float]) -> NDArray[np.float64]:
    return np.clip(np.array(log_odds, np.float64), -MAX_LOG_ODDS, MAX_LOG_ODDS)


def _sigmoid(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
