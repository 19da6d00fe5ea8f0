"""A pretrained sentence encoder: texts in, vectors out, on this machine."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from classifier.errors import IllegalArgumentException, one_line
from classifier.parallel import usable_cores
from models.semantic.sources import Source

Vectors = NDArray[np.float32]

# The tokens of a text that are read. Sentence encoders are trained on no more.
MAX_TOKENS = 128
# Characters that are sure to hold that many tokens, so that a long text is not cut up whole.
_MAX_CHARACTERS = 20 * MAX_TOKENS
# Fewer texts than this are not worth starting threads for.
_MIN_THREADED = 16


class Encoder:
    """Raises IllegalArgumentException if the files are no encoder that can be run."""

    def __init__(self, source: Source) -> None:
        # Unless this is set before its import, onnxruntime reports its use to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.source = source
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Each text gets a thread of its own instead.
        options.log_severity_level = 4  # What goes wrong is raised, and need not be logged too.
        try:
            tokenizer = Tokenizer.from_file(source.tokenizer)
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                source.network, options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.width = len(self._encode("A trial."))
        except Exception as error:  # onnxruntime's errors have no common class.
            raise IllegalArgumentException(
                f"{source.folder}: cannot run this encoder ({one_line(error)[:200]}); name another"
            ) from error

    def __reduce__(self) -> tuple[type[Encoder], tuple[Source]]:
        return Encoder, (self.source,)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for each text."""
        # A worker process has siblings on the other cores already.
        if len(texts) < _MIN_THREADED or multiprocessing.parent_process():
            return np.array([self._encode(text) for text in texts])
        with ThreadPoolExecutor(usable_cores()) as threads:
            return np.array(list(threads.map(self._encode, texts)))

    def _encode(self, text: str) -> Vectors:
        # One text at a time: in a batch, quantisation would make each answer depend on the others.
        start = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(start).ids or [0]], np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: offered[name] for name in self._inputs})[0]
        mean: Vectors = tokens.reshape(-1, tokens.shape[-1]).mean(axis=0, dtype=np.float32)
        return unit(mean)


def unit(vectors: Vectors) -> Vectors:
    """Each vector at length 1, unless it is zero."""
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    scaled: Vectors = vectors / np.maximum(lengths, np.finfo(np.float32).tiny)
    return scaled
