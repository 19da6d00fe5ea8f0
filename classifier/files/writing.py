"""Writing a file whole or not at all, and never over an input."""

import errno
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from classifier.errors import IllegalArgumentException
from classifier.files.finding import PathLike, find, is_sample

# How a model starts, and the whole of a tree that is one short label.
_MODEL = re.compile(r"Classifier:|Feature:|(?:\w[\w /&()+.'-]{0,39})?\s*\Z")
# More bytes than any such tree has.
_MODEL_HEAD = 256
# A temporary file's name, and the random bytes in it: enough that two writers never share one.
_DRAFT, _DRAFT_BYTES = ".{}.tmp", 8


def check_place(path: PathLike) -> None:
    """Raise OSError or IllegalArgumentException if no file can stand there.

    Call it before long work, whose result would be lost.
    """
    if is_sample(path):
        raise IllegalArgumentException(f"{path}: a sample cannot be written; name your own file")
    target = Path(os.path.expanduser(path))
    if target.is_dir():
        raise OSError(errno.EISDIR, "cannot write here, as it is a folder; name a file", str(path))
    if not target.parent.is_dir():
        cause = f"cannot write here, as there is no folder {target.parent}; make it first"
        raise OSError(errno.ENOENT, cause, str(path))


def check_apart(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raise IllegalArgumentException if writing the output would destroy an input."""
    target = Path(os.path.expanduser(output))
    for path in inputs:
        with suppress(OSError):
            if target.is_file() and target.samefile(find(path)):
                raise IllegalArgumentException(f"{output}: this file is an input; write to another")


def check_holds_only_a_model(path: PathLike) -> None:
    """Raise IllegalArgumentException if saving a model there would destroy anything but a model."""
    target = Path(os.path.expanduser(path))
    if not target.is_file():
        return
    with target.open("rb") as file:
        head = file.read(_MODEL_HEAD).decode("utf-8-sig", "replace")
    found = _MODEL.match(head)
    if not found or (found.end() == len(head) and target.stat().st_size > _MODEL_HEAD):
        raise IllegalArgumentException(f"{path}: this file holds data, not a model; name another")


@contextmanager
def replacing(path: PathLike, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write a file whole or not at all. A new file gets `mode`; an old one keeps its own."""
    check_place(path)
    given = Path(os.path.expanduser(path))
    if given.exists() and not given.is_file():
        with given.open("wb") as device:
            yield device
        return
    target = given.resolve()
    draft = target.with_name(_DRAFT.format(os.urandom(_DRAFT_BYTES).hex()))
    try:
        if target.exists():
            mode = stat.S_IMODE(target.stat().st_mode)
            target.open("ab").close()  # A rename would go through a read-only file.
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, f"cannot write here ({error.strerror})", str(path)) from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_text(path: PathLike, text: str, mode: int = 0o666) -> None:
    """Write UTF-8 text whole or not at all."""
    with replacing(path, mode) as stream:
        stream.write(text.encode())


def remove_drafts(directory: Path) -> None:
    """Delete the temporary files that a killed `replacing` left. Nobody may be writing there."""
    for draft in directory.glob(_DRAFT.format("[0-9a-f]" * 2 * _DRAFT_BYTES)):
        draft.unlink()
