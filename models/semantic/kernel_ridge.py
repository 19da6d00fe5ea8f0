"""Kernel ridge regression from sentence vectors to labels, with a Gaussian (RBF) kernel."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.semantic.encoder import Vectors, unit

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# The kernel is exp(GAMMA * (cosine - 1)), so unrelated texts count about a seventh.
GAMMA = 2.0
# Added to the kernel's diagonal: the variance of the noise in a label, beside a signal of 1.
# It is this up to _RIDGE_EXAMPLES, and falls with the root of their number, as more examples can
# follow finer borders.
RIDGE, _RIDGE_EXAMPLES = 0.1, 1000
# Texts with a higher cosine are near-duplicates, and are held out together.
_DUPLICATE_COSINE = 0.9
# Vectors, kernel values and coefficients are rounded to whole numbers of these sizes. Their sums
# are then exact, so a text's answer does not depend on the batch that it comes in.
_VECTOR_UNIT, _KERNEL_UNIT, _COEFFICIENT_UNIT = 127 * 4, 2**20, 2**15 - 1
# Texts scored at once, which bounds the memory that their kernel values take.
_BATCH = 256


@frozen(eq=False)
class KernelRidge:
    """Scores each label, near 1 where it fits and near 0 where it does not."""

    #: The mean training vector, which is subtracted from all.
    centre: Vectors
    #: The training vectors, rounded.
    examples: Vectors
    #: For each example and label, a whole number of `step`s.
    coefficients: Floats
    step: float

    @classmethod
    def fit(cls, vectors: Vectors, labels: Indices) -> tuple[KernelRidge, Floats]:
        """The model, and each example's scores had it and its near-duplicates been left out."""
        from scipy.linalg import lapack

        centre = vectors.mean(axis=0)
        examples = _rounded(vectors - centre)
        kernel = _kernel(examples, examples)
        groups = _near_duplicates(kernel)
        kernel[np.diag_indices_from(kernel)] += RIDGE * min(1, _RIDGE_EXAMPLES / len(kernel)) ** 0.5
        # With the kernel as U'U, its inverse is RR' for R = inverse(U). All is done in place.
        upper, _ = lapack.spotrf(kernel.T, overwrite_a=True)
        root, _ = lapack.strtri(upper, overwrite_c=True)
        targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        targets -= 1 / targets.shape[1]
        coefficients = root @ (root.T @ targets)
        # Leaving examples out needs no new fit, only their own block of the inverse.
        held_out = targets - coefficients / np.einsum("ij,ij->i", root, root)[:, None]
        for group in groups:
            block = root[group].astype(float)
            held_out[group] = targets[group] - np.linalg.solve(block @ block.T, coefficients[group])
        step = float(np.abs(coefficients).max()) / _COEFFICIENT_UNIT
        model = cls(centre, examples, np.rint(coefficients / step).astype(float), step)
        return model, held_out.astype(float)

    def scores(self, vectors: Vectors) -> Floats:
        """The scores by text and label."""
        rounded = _rounded(vectors - self.centre)
        batches = np.array_split(rounded, len(rounded) // _BATCH + 1)
        kernels = (np.rint(_kernel(batch, self.examples) * _KERNEL_UNIT) for batch in batches)
        sums: Floats = np.concatenate(
            [kernel.astype(float) @ self.coefficients for kernel in kernels]
        )
        return sums * (self.step / _KERNEL_UNIT)

    def state(self) -> dict[str, object]:
        """What `restore` needs, for JSON."""
        return {
            "centre": self.centre.tolist(),
            "examples": base64.b64encode(self.examples.astype("i1").tobytes()).decode(),
            "coefficients": base64.b64encode(self.coefficients.astype("<i2").tobytes()).decode(),
            "step": self.step,
        }

    @classmethod
    def restore(cls, state: Mapping[str, Any], labels: int) -> KernelRidge:
        """Raises ValueError, or what a wrong type raises, unless `state` is from `state`."""
        centre = np.array(state["centre"], np.float32)
        examples = np.frombuffer(base64.b64decode(state["examples"]), "i1").reshape(-1, len(centre))
        coefficients = np.frombuffer(base64.b64decode(state["coefficients"]), "<i2")
        if not (np.abs(centre).max() <= 1 and 0 < state["step"] < 1):
            raise ValueError("a number is out of range")
        shaped = coefficients.reshape(len(examples), labels).astype(float)
        return cls(centre, examples.astype(np.float32), shaped, state["step"])


def _rounded(vectors: Vectors) -> Vectors:
    """Unit vectors in whole numbers that fit a byte. Few components exceed a quarter."""
    rounded: Vectors = np.rint(unit(vectors) * _VECTOR_UNIT).clip(-127, 127)
    return rounded


def _kernel(rows: Vectors, columns: Vectors) -> Vectors:
    kernel: Vectors = rows @ columns.T
    kernel -= np.square(rows).sum(axis=1)[:, None] / 2
    kernel -= np.square(columns).sum(axis=1) / 2
    kernel *= np.float32(GAMMA / _VECTOR_UNIT**2)
    return np.exp(kernel, out=kernel)


def _near_duplicates(kernel: Vectors) -> list[Indices]:
    """The groups of two or more. Each is an example, with those near it that have no group yet."""
    free, groups = np.ones(len(kernel), np.bool_), []
    for position, row in enumerate(kernel):
        if free[position]:
            group = np.flatnonzero(free & (row > np.exp(GAMMA * (_DUPLICATE_COSINE - 1))))
            free[group] = False
            groups.append(group)
    return [group for group in groups if len(group) > 1]
