"""One label against the rest: a weight and a scale for each bucket, in whole numbers."""

from __future__ import annotations

import base64
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from models.ngram.alphabet import Mask
from models.ngram.features import Features, Floats, Table, unit_values
from models.ngram.solver import descend
from models.ngram.views import BUCKETS, LETTERS, VIEWS, WORDS

# A scale of 1 is stored as this. Scales reach about 16, and have a byte.
SCALE_UNIT = 16
# Learning pushes the log odds of each example's label this far, well past any cautious cut-off.
TARGET_LOG_ODDS = 8.0
# Passes of the solver: enough for a correction to win against the examples that resemble it.
_PASSES = 12
# Far beyond any trained number, and small enough that no score overflows.
_LARGEST = 1e6


@frozen(eq=False)
class Scorer:
    """Gives a label's log odds. Its sums are of whole numbers, so they are the same anywhere."""

    weights: NDArray[np.int16]
    scales: NDArray[np.uint8]
    step: float
    bias: float

    @classmethod
    def rounding(cls, weights: Table, scales: NDArray[np.uint8], bias: float = 0.0) -> Scorer:
        """A scorer with these weights. Its step is a power of two, so they round only once."""
        step = 2.0 ** (math.frexp(max(weights.max(), -weights.min()))[1] - 14)
        return cls(np.rint(weights / np.float32(step)).astype(np.int16), scales, step, bias)

    def log_odds(self, features: Features) -> Floats:
        """The log odds by opening and text. The last opening is the whole text."""
        buckets = features.buckets()
        squares = np.square(self.scales.take(buckets), dtype=float)
        counts, lengths, sums = features.running_totals(None, squares, self.weights.take(buckets))
        values = unit_values(counts, lengths / SCALE_UNIT**2)
        odds: Floats = (values * sums).sum(axis=-1) * self.step + self.bias
        return odds

    def parts(self, features: Features) -> Floats:
        """What each feature adds to its text's log odds."""
        buckets = features.buckets()
        values = unit_values(features.counts, features.totals(squared(self.scales.take(buckets))))
        return values.repeat(features.counts.ravel()) * self.weights.take(buckets) * self.step

    def wording(self, features: Features) -> Floats:
        """What each text's letters and words add to its log odds, without its shape and size."""
        totals = features.totals(self.parts(features))
        odds: Floats = totals[:, [VIEWS.index(LETTERS), VIEWS.index(WORDS)]].sum(axis=1)
        return odds

    def updated(self, rows: Sequence[Features], truth: Mask) -> Scorer:
        """The nearest scorer that is sure which of the rows have its label."""
        weights = self.weights * np.float32(self.step / TARGET_LOG_ODDS)
        descend(weights, squared(self.scales), rows, truth, _PASSES, self.bias / TARGET_LOG_ODDS)
        return self.rounding(weights * np.float32(TARGET_LOG_ODDS), self.scales, self.bias)

    def state(self) -> dict[str, object]:
        """What `restore` needs, for JSON. Buckets that training never touched are left out."""
        usual = int(np.bincount(self.scales[self.weights == 0], minlength=2)[1:].argmax()) + 1
        stored = (self.weights != 0) | (self.scales != usual)
        return {
            "step": self.step,
            "bias": self.bias,
            "scale": usual,
            "stored": _encode(zlib.compress(np.packbits(stored).tobytes(), 1)),
            "weights": _encode(self.weights.compress(stored).astype("<i2").tobytes()),
            "scales": _encode(self.scales.compress(stored).tobytes()),
        }

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> Scorer:
        """Raises ValueError, or what a wrong type raises, unless `state` is from `state`."""
        try:
            bits = zlib.decompressobj().decompress(_decode(state["stored"]), BUCKETS)
        except zlib.error as error:
            raise ValueError(error) from error
        stored = np.unpackbits(np.frombuffer(bits, np.uint8))
        buckets = np.flatnonzero(stored.view(np.bool_))
        own_weights = np.frombuffer(_decode(state["weights"]), "<i2")
        own_scales = np.frombuffer(_decode(state["scales"]), np.uint8)
        if len(stored) != BUCKETS or not len(buckets) == len(own_weights) == len(own_scales):
            raise ValueError("its tables differ in length")
        weights = np.zeros(BUCKETS, np.int16)
        scales = np.full(BUCKETS, int(state["scale"]), np.uint8)
        weights[buckets], scales[buckets] = own_weights, own_scales
        in_range(int(scales.min()), 0)
        return cls(weights, scales, in_range(state["step"], 0), in_range(state["bias"]))


def in_range(number: float, above: float = -_LARGEST) -> float:
    """A number from a model file. Raises ValueError unless training could have given it."""
    if not above < float(number) < _LARGEST:
        raise ValueError(f"the number {number} is out of range")
    return float(number)


def round_scales(scales: Table) -> NDArray[np.uint8]:
    """Scales as a scorer holds them."""
    return np.rint(scales * SCALE_UNIT).clip(1, 255).astype(np.uint8)


def squared(scales: NDArray[np.uint8]) -> Table:
    """The squares of the scales that a scorer holds."""
    squares: Table = np.square(scales * np.float32(1 / SCALE_UNIT))
    return squares


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")


def _decode(text: str) -> bytes:
    return base64.b64decode(text, validate=True)
