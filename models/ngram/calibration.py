"""Log odds from margins, by a logistic regression on examples that were held out."""

import numpy as np

from models.ngram.alphabet import Mask
from models.ngram.features import Floats, Indices

# For the slope and the constant: what is usual, and how firmly it is held.
# With ten examples this decides; with a thousand the examples do.
USUAL = np.array([5.0, 0.0])
FIRMNESS = np.array([0.3, 1.5])
# Even where the held-out examples show no skill, the model must tell its own examples apart.
MIN_SLOPE = 0.5
# Between believing the training set's mix of labels (0) and taking them as equally common (1).
BALANCE = 0.3
# The final model has seen more examples than those that were tested, and may be surer by this over
# the root of their number, up to a limit.
GROWTH, MAX_GROWTH = 2.0, 0.15
_STEPS = 30
# The factors to choose from when the odds of three or more labels are weighed against each other.
SHARPNESS = np.linspace(0.5, 1.5, 21)
SHARPNESS_FIRMNESS = 5.0


def calibrate(margins: Floats, truth: Mask) -> tuple[float, float]:
    """The slope and the constant that turn a margin into the log odds of `truth`."""
    signals = np.column_stack([margins, np.ones(len(margins))])
    share = (truth.sum() + 1) / (len(truth) + 2)
    emphasis = (0.5 / np.where(truth, share, 1 - share)) ** BALANCE

    def loss(fit: Floats) -> float:
        surprise = np.logaddexp(0, np.where(truth, -1, 1) * (signals @ fit))
        return float(emphasis @ surprise + FIRMNESS @ (fit - USUAL) ** 2 / 2)

    fit = USUAL
    for _ in range(_STEPS):
        chance = (1 + np.tanh(signals @ fit / 2)) / 2
        gradient = signals.T @ (emphasis * (chance - truth)) + FIRMNESS * (fit - USUAL)
        curvature = signals.T * (emphasis * chance * (1 - chance)) @ signals + np.diag(FIRMNESS)
        step, before = np.linalg.solve(curvature, gradient), loss(fit)
        while loss(fit - step) > before:
            step /= 2
        fit = fit - step
        if np.abs(step).max() < 1e-3:
            break
    surer: float = 1 + min(GROWTH / (len(truth) + 1) ** 0.5, MAX_GROWTH)
    return surer * max(float(fit[0]), MIN_SLOPE), surer * float(fit[1])


def sharpness(odds: Floats, labels: Indices) -> float:
    """The factor on each label's log odds against the rest that best predicts `labels`."""
    if odds.shape[1] == 2:
        return 0.5  # Each label's odds are the other's upside down, so both tell the whole story.
    truth = np.arange(len(labels)), labels
    surprise = np.array([-log_chances(odds * factor)[truth].sum() for factor in SHARPNESS])
    return float(SHARPNESS[np.argmin(surprise + (SHARPNESS - 1) ** 2 * SHARPNESS_FIRMNESS)])


def log_chances(scores: Floats) -> Floats:
    """Each line of scores, shifted to be the logs of probabilities."""
    logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return logs
