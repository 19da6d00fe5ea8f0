"""Stacking: how far to trust each of two models, learned from their held-out scores."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from models.ngram.calibration import log_softmax
from models.semantic.kernel_ridge import Floats, Indices

# A Gaussian prior on the factors for `ngram`'s log probabilities and for the kernel's scores.
# With ten examples it decides; with a thousand the examples do.
PRIOR_MEAN = (0.5, 4.0)
PRIOR_PRECISION = (8.0, 0.15)
# The prior on a label's intercept, around 0 in log odds. It is firmer the more labels there are,
# since each then has fewer examples to go by.
INTERCEPT_PRECISION_PER_LABEL = 1.5
# Far beyond any factor or intercept that data gives.
_LARGEST = 100.0


@frozen(eq=False)
class Stack:
    """A multinomial logistic regression on two models' scores."""

    #: A factor of 0 or more for each model, and then an intercept for each label.
    weights: Floats

    @classmethod
    def fit(cls, held_out: Floats, labels: Indices) -> Stack:
        """The stack that best predicts `labels`. `held_out` goes by model, example and label."""
        from scipy.optimize import minimize

        truth, count = (np.arange(len(labels)), labels), held_out.shape[-1]
        mean = np.array([*PRIOR_MEAN, *[0.0] * count])
        precision = np.array([*PRIOR_PRECISION, *[INTERCEPT_PRECISION_PER_LABEL * count] * count])

        def loss(weights: Floats) -> tuple[float, Floats]:
            logs = cls(weights).combine(*held_out)
            errors = np.exp(logs)
            errors[truth] -= 1
            gradient = np.append(np.tensordot(held_out, errors, 2), errors.sum(axis=0))
            pull = precision * (weights - mean)
            return pull @ (weights - mean) / 2 - logs[truth].sum(), gradient + pull

        bounds = [(0, _LARGEST)] * 2 + [(-_LARGEST, _LARGEST)] * count
        return cls(minimize(loss, mean, jac=True, method="L-BFGS-B", bounds=bounds).x)

    @classmethod
    def restore(cls, saved: Sequence[float], labels: int) -> Stack:
        """Raises ValueError unless `fit` could have given these weights."""
        weights = np.array(saved, float)
        if weights.shape != (2 + labels,) or not np.abs(weights).max() <= _LARGEST:
            raise ValueError("its weights are out of range")
        return cls(weights)

    def combine(self, first: Floats, second: Floats) -> Floats:
        """The log probabilities, by example and label."""
        return log_softmax(self.weights[0] * first + self.weights[1] * second + self.weights[2:])
