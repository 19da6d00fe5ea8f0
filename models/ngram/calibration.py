"""Log odds from held-out margins, by Platt scaling with a Gaussian prior."""

import numpy as np

from models.ngram.alphabet import Mask
from models.ngram.features import Floats, Indices

# The prior on the slope (log odds for each unit of margin) and on the intercept (log odds).
# With ten examples it decides; with a thousand the examples do.
PRIOR_MEAN = np.array([5.0, 0.0])
PRIOR_PRECISION = np.array([0.3, 1.5])
# Even where the held-out examples show no skill, the model must tell its own examples apart.
MIN_SLOPE = 0.5
# Between believing the training set's mix of labels (0) and taking them as equally common (1).
CLASS_WEIGHT_POWER = 0.3
# The final model has seen more examples than the folds' models, so its log odds are scaled up by
# a share: GROWTH over the root of the number of examples, and MAX_GROWTH at most.
GROWTH, MAX_GROWTH = 2.0, 0.15
# Newton's method converges in far fewer.
_NEWTON_STEPS = 30
# Temperature scaling, for three labels or more: the factors to try, and a prior that favours 1.
INVERSE_TEMPERATURES = np.linspace(0.5, 1.5, 21)
TEMPERATURE_PRECISION = 5.0


def platt_scaling(margins: Floats, truth: Mask) -> tuple[float, float]:
    """The slope and the intercept that turn a margin into the log odds of `truth`."""
    inputs = np.column_stack([margins, np.ones(len(margins))])
    share = (truth.sum() + 1) / (len(truth) + 2)
    class_weights = (0.5 / np.where(truth, share, 1 - share)) ** CLASS_WEIGHT_POWER

    def loss(fit: Floats) -> float:
        log_loss = np.logaddexp(0, np.where(truth, -1, 1) * (inputs @ fit))
        return float(class_weights @ log_loss + PRIOR_PRECISION @ (fit - PRIOR_MEAN) ** 2 / 2)

    fit = PRIOR_MEAN
    for _ in range(_NEWTON_STEPS):
        probability = (1 + np.tanh(inputs @ fit / 2)) / 2
        gradient = inputs.T @ (class_weights * (probability - truth)) + PRIOR_PRECISION * (
            fit - PRIOR_MEAN
        )
        hessian = inputs.T * (class_weights * probability * (1 - probability)) @ inputs + np.diag(
            PRIOR_PRECISION
        )
        step, before = np.linalg.solve(hessian, gradient), loss(fit)
        while loss(fit - step) > before:
            step /= 2
        fit = fit - step
        if np.abs(step).max() < 1e-3:
            break
    growth: float = 1 + min(GROWTH / (len(truth) + 1) ** 0.5, MAX_GROWTH)
    return growth * max(float(fit[0]), MIN_SLOPE), growth * float(fit[1])


def sharpness(odds: Floats, labels: Indices) -> float:
    """The factor on each label's log odds against the rest that best predicts `labels`."""
    if odds.shape[1] == 2:
        return 0.5  # Each label's odds are the other's upside down, so both tell the whole story.
    truth = np.arange(len(labels)), labels
    log_loss = np.array(
        [-log_softmax(odds * factor)[truth].sum() for factor in INVERSE_TEMPERATURES]
    )
    return float(
        INVERSE_TEMPERATURES[
            np.argmin(log_loss + (INVERSE_TEMPERATURES - 1) ** 2 * TEMPERATURE_PRECISION)
        ]
    )


def log_softmax(scores: Floats) -> Floats:
    """Each line of scores, shifted to be the logs of probabilities."""
    logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return logs
