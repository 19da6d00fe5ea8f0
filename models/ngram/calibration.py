"""Probabilities from held-out margins, by Platt scaling with a Gaussian prior."""

import numpy as np

from models.ngram.features import Floats, Indices

# Scores times this are logs of unnormalised probabilities. Of two labels with opposite scores, each
# score is then its label's log odds.
SHARPNESS = 0.5
# The prior on the slope (score for each unit of margin) and on each label's bias, whose mean is 0.
# With ten examples it decides; with a thousand the examples do.
SLOPE_MEAN, SLOPE_PRECISION, BIAS_PRECISION = 5.0, 0.3, 0.75
# Even where the held-out examples show no skill, the model must tell its own examples apart.
MIN_SLOPE = 0.5
# Between believing the training set's mix of labels (0) and taking them as equally common (1).
CLASS_WEIGHT_POWER = 0.3
# The final model has seen more examples than the folds' models, so its scores are scaled up by
# a share: GROWTH over the root of the number of examples, and MAX_GROWTH at most.
GROWTH, MAX_GROWTH = 2.0, 0.15
# Newton's method stops after this many steps, or at a step of this size.
_MAX_STEPS, _SMALL_STEP = 30, 0.01


def platt_scaling(margins: Floats, labels: Indices) -> tuple[float, Floats]:
    """The slope, and each label's bias, that turn margins by example and label into scores."""
    count, label_count = margins.shape
    truth = np.arange(count), labels
    shares = (np.bincount(labels, minlength=label_count) + 1) / (count + label_count)
    class_weights = (label_count * shares[labels]) ** -CLASS_WEIGHT_POWER
    inputs = margins * SHARPNESS
    prior_mean = np.append(SLOPE_MEAN, np.zeros(label_count))
    precision = np.append(SLOPE_PRECISION, np.full(label_count, BIAS_PRECISION))

    def evaluate(fit: Floats) -> tuple[float, Floats]:
        """The loss, and the probabilities by example and label."""
        logits = fit[0] * inputs + fit[1:] * SHARPNESS
        logits -= logits.max(axis=1, keepdims=True)
        chances = np.exp(logits)
        totals = chances.sum(axis=1)
        log_loss = class_weights @ (np.log(totals) - logits[truth])
        return log_loss + precision @ (fit - prior_mean) ** 2 / 2, chances / totals[:, None]

    def newton_step(fit: Floats, chances: Floats) -> Floats:
        """The biases' block of the Hessian is bounded by twice its diagonal, which is quick."""
        weighted = chances * class_weights[:, None]
        centred = inputs - (chances * inputs).sum(axis=1, keepdims=True)
        surplus = weighted.sum(axis=0) - np.bincount(labels, class_weights, label_count)
        gradient = np.append(-class_weights @ centred[truth], SHARPNESS * surplus)
        gradient += precision * (fit - prior_mean)
        diagonal = 2 * SHARPNESS**2 * (weighted * (1 - chances)).sum(axis=0) + BIAS_PRECISION
        weighted *= centred
        border, corner = SHARPNESS * weighted.sum(axis=0), (weighted * centred).sum()
        slope_step = (gradient[0] - border @ (gradient[1:] / diagonal)) / (
            corner + SLOPE_PRECISION - border @ (border / diagonal)
        )
        return np.append(slope_step, (gradient[1:] - border * slope_step) / diagonal)

    fit = prior_mean
    loss, chances = evaluate(fit)
    for _ in range(_MAX_STEPS):
        step = newton_step(fit, chances)
        while (tried := evaluate(fit - step))[0] > loss:
            step /= 2
        fit, (loss, chances) = fit - step, tried
        if np.abs(step).max() < _SMALL_STEP:
            break
    growth: float = 1 + min(GROWTH / (count + 1) ** 0.5, MAX_GROWTH)
    return growth * max(float(fit[0]), MIN_SLOPE), growth * fit[1:]


def log_softmax(scores: Floats) -> Floats:
    """Each line of scores, shifted to be the logs of probabilities."""
    logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return logs
