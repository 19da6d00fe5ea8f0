"""The store's model file: a model with its cut-offs, so that both are replaced in one step."""

import io
from pathlib import Path
from typing import TextIO

from attrs import asdict, frozen

from classifier import files, modelfile, registry
from classifier.core.base import Classifier
from classifier.errors import IllegalArgumentException
from classifier.mail.store.cutoffs import Cutoffs

CLASSIFIER = "ngram"
_NAME, _FORMAT = "inbox", 1


@frozen
class Snapshot:
    """A model of the store as it once was."""

    model: Classifier
    cutoffs: Cutoffs
    #: The last change of the store that it has seen.
    through: int
    #: The mails in its last full training, and the mails learned, forgotten or left out since.
    trained: int
    patched: int

    def save(self, path: Path) -> None:
        """Replace the file whole or not at all. Raises OSError."""
        text = io.StringIO()
        counts = {"through": self.through, "trained": self.trained, "patched": self.patched}
        modelfile.write(text, _NAME, _FORMAT, {"cutoffs": asdict(self.cutoffs), **counts})
        self.model.save(text)
        files.write_text(path, text.getvalue(), 0o600)


def load(path: Path) -> Snapshot | None:
    """The file's snapshot, or None if there is no file.

    Raises IllegalArgumentException if it is damaged, or another release wrote it.
    """
    try:
        with path.open(encoding="utf-8", newline="\n") as stream:
            return _read(stream)
    except FileNotFoundError:
        return None
    except ValueError as error:
        raise IllegalArgumentException(
            f"{path}: this release cannot use the model ({error}); run 'classifier rebuild'"
        ) from error


def _read(stream: TextIO) -> Snapshot:
    preface = io.StringIO(stream.readline() + stream.readline())
    with modelfile.reading(preface, _NAME, _FORMAT) as state:
        cutoffs = Cutoffs(**{name: float(value) for name, value in state["cutoffs"].items()})
        counts = [int(state[name]) for name in ("through", "trained", "patched")]
    return Snapshot(registry.get(CLASSIFIER).load(stream), cutoffs, *counts)
