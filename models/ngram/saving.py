"""A scorer as JSON, and back. Whatever is read is checked, since any file can be damaged."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.ngram.features import Floats
from models.ngram.scorer import Scorer
from models.ngram.views import BUCKETS, ZONES
from models.ngram.weights import Entries, store

# Far beyond any trained number, and small enough that no score overflows.
_LARGEST = 1e6


def state(scorer: Scorer) -> dict[str, object]:
    """What `restore` needs. Buckets that training never touched are left out."""
    entries, width = scorer.weights.entries(), scorer.weights.width
    usual = int(np.bincount(scorer.scales[::16]).argmax())
    stored = scorer.scales != usual
    stored[entries.buckets] = True
    found: dict[str, object] = {
        "step": scorer.step,
        "bias": scorer.biases.tolist(),
        "scale": usual,
        "stored": _encode(zlib.compress(np.packbits(stored).tobytes(), 1)),
        "scales": _encode(scorer.scales.compress(stored).tobytes()),
    }
    values = entries.values
    if width == 1:
        values = scorer.weights.take(np.flatnonzero(stored))
    else:
        sizes = np.bincount(entries.buckets, minlength=BUCKETS).compress(stored)
        found["sizes"] = _encode(sizes.astype(_index_type(width)).tobytes())
        found["columns"] = _encode(entries.columns.astype(_index_type(width)).tobytes())
    return found | {"weights": _encode(values.astype("<i2").tobytes())}


def restore(state: Mapping[str, Any]) -> Scorer:
    """Raises ValueError, or what a wrong type raises, unless `state` is from `state`."""
    try:
        bits = zlib.decompressobj().decompress(_decode(state["stored"], "u1").tobytes(), BUCKETS)
    except zlib.error as error:
        raise ValueError(error) from error
    stored = np.unpackbits(np.frombuffer(bits, np.uint8))
    buckets = np.flatnonzero(stored.view(np.bool_))
    own_scales, values = _decode(state["scales"], "u1"), _decode(state["weights"], "<i2")
    biases = np.array([in_range(each) for each in np.atleast_1d(state["bias"])])
    width = len(biases)
    # With one column, each stored bucket has one weight, and the file need not say so.
    sizes, columns = np.ones(len(buckets), np.uint8), np.zeros(len(buckets), np.uint8)
    if width != 1:
        sizes, columns = (_decode(state[key], _index_type(width)) for key in ("sizes", "columns"))
    if (
        len(stored) != BUCKETS
        or not len(buckets) == len(own_scales) == len(sizes)
        or not sizes.sum() == len(values) == len(columns)
        or columns.max(initial=0) >= width
    ):
        raise ValueError("its tables do not match")
    scales = np.full(BUCKETS, int(state["scale"]), np.uint8)
    scales[buckets] = own_scales
    in_range(int(scales.min()), 0)
    weights = store(Entries(buckets.repeat(sizes), columns, values), width)
    return Scorer(weights, scales, in_range(state["step"], 0), biases)


def in_range(number: float, above: float = -_LARGEST) -> float:
    """A number from a model file. Raises ValueError unless training could have given it."""
    if not above < float(number) < _LARGEST:
        raise ValueError(f"the number {number} is out of range")
    return float(number)


def handicaps(found: float | list[float]) -> Floats:
    """Each opening's handicap from a model file, where a single number holds for all."""
    return np.array([in_range(each, 0) for each in np.broadcast_to(found, ZONES)])


def names(found: list[str]) -> list[str]:
    """Labels or words from a model file. Raises ValueError unless they are sorted and distinct."""
    if found != sorted(set(map(str, found))):
        raise ValueError("expected a sorted list of different strings")
    return found


def _index_type(width: int) -> str:
    """The smallest little-endian unsigned type that counts up to `width`."""
    return f"<u{np.min_scalar_type(width).itemsize}"


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")


def _decode(text: str, kind: str) -> NDArray[Any]:
    return np.frombuffer(base64.b64decode(text, validate=True), kind)
