"""Stacking: how far to trust each of two models, learned from their held-out scores."""

import numpy as np

from models.ngram.calibration import log_softmax
from models.semantic.kernel_ridge import Floats, Indices

# A Gaussian prior on the factors for `ngram`'s log probabilities and for the kernel's scores.
# With ten examples it decides; with a thousand the examples do.
PRIOR_MEAN = np.array([0.5, 4.0])
PRIOR_PRECISION = np.array([8.0, 0.15])
# Far beyond any factor that data gives.
MAX_WEIGHT = 100.0


def fit(held_out: Floats, labels: Indices) -> list[float]:
    """The factors, 0 or more, under which the sum of the models' scores best predicts `labels`.

    `held_out` goes by model, example and label.
    """
    from scipy.optimize import minimize

    truth = np.arange(len(labels)), labels

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.tensordot(weights, held_out, 1))
        errors = np.exp(logs)
        errors[truth] -= 1
        pull = PRIOR_PRECISION * (weights - PRIOR_MEAN)
        value = pull @ (weights - PRIOR_MEAN) / 2 - logs[truth].sum()
        return value, np.tensordot(held_out, errors, 2) + pull

    found = minimize(loss, PRIOR_MEAN, jac=True, method="L-BFGS-B", bounds=[(0, MAX_WEIGHT)] * 2)
    return [float(weight) for weight in found.x]
