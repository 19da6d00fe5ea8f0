"""The store's model file: a model with its cut-offs, so that both are replaced in one step."""

import errno
import io
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from attrs import asdict, frozen

from classifier import modelfile, registry
from classifier.core.base import Classifier
from classifier.errors import IllegalArgumentException
from classifier.mail.store import ownership
from classifier.mail.store.cutoffs import Cutoffs

CLASSIFIER = "ngram"
_NAME, _FORMAT = "inbox", 1
# A model is due for full training once this share of its mail has changed...
_DUE_SHARE = 0.1
# ...or once any has, and it is this old: a week.
_DUE_SECONDS = 7 * 24 * 3600
# Windows cannot replace a file that is open, but a reader holds the model for only a moment.
_REPLACE_ATTEMPTS, _REPLACE_PAUSE_SECONDS = 40, 0.05


class ModelInUseError(OSError):
    """The model cannot be replaced, because another process keeps it open."""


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
    #: The last change that its full training saw, and when that was, in seconds since 1970.
    trained_through: int = 0
    trained_at: int = 0

    def is_due(self, further: int = 0) -> bool:
        """Whether it needs full training, with `further` changes that it has not seen yet."""
        changed = self.patched + further
        is_old = time.time() - self.trained_at > _DUE_SECONDS
        return changed >= _DUE_SHARE * self.trained or (is_old and changed > 0)

    def save(self, path: Path) -> None:
        """Replace the file whole or not at all, under the training lock. Raises OSError."""
        text = io.StringIO()
        state = asdict(self, filter=lambda field, _: field.name != "model")
        modelfile.write(text, _NAME, _FORMAT, state)
        self.model.save(text)
        draft = draft_of(path)
        try:
            with ownership.create(draft) as file:
                file.write(text.getvalue().encode())
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        except OSError as error:
            error.filename = os.fspath(path)
            raise
        finally:
            draft.unlink(missing_ok=True)


def draft_of(path: Path) -> Path:
    """Where the file is written before it takes its name."""
    return path.with_name(f".{path.name}.new")


def load(path: Path) -> Snapshot | None:
    """The file's snapshot, or None if there is no file.

    Raises IllegalArgumentException if it is damaged, or another release wrote it.
    """
    try:
        return _read(io.StringIO(path.read_bytes().decode()))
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
        # The first release did not write these.
        counts += [int(state.get(name, 0)) for name in ("trained_through", "trained_at")]
    return Snapshot(registry.get(CLASSIFIER).load(stream), cutoffs, *counts)


def _replace(draft: Path, path: Path) -> None:
    for _ in range(_REPLACE_ATTEMPTS):
        with suppress(PermissionError):
            os.replace(draft, path)
            return
        time.sleep(_REPLACE_PAUSE_SECONDS)
    raise ModelInUseError(errno.EBUSY, "another program keeps it open; close that and try again")
