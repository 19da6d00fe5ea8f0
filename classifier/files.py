"""Finding, decoding and safely writing users' files."""

import errno
import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from classifier.errors import IllegalArgumentException

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).parent
# A wheel holds data/ and trees/ inside the package; a checkout holds them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "trees").is_dir() else _PACKAGE.parent
# What spreadsheets and editors write, unless a byte-order mark says otherwise.
_ENCODINGS = ["utf-8", "cp1252"]
_DATA_SUFFIXES = {".csv", ".tsv", ".xlsx", ".ods", ".jsonl", ".eml", ".mbox", ".gz"}


def find(path: PathLike) -> Path:
    """The working directory's file, else the shipped one, looking under `data/` too.

    Raises FileNotFoundError if there is neither.
    """
    given = Path(os.path.expanduser(path))
    names = [given, "data" / given]
    shipped = [_SHIPPED / name for name in names if name.parts[:1] in (("data",), ("trees",))]
    for candidate in names + shipped if os.fspath(path) else []:
        if candidate.exists():
            return candidate
    raise FileNotFoundError(errno.ENOENT, "no such file or folder; check the path", os.fspath(path))


def detect(data: bytes) -> str:
    """The encoding of a file's bytes."""
    import logging

    from bs4.dammit import UnicodeDammit

    # It warns that it replaced characters, but we use only its guess, and refuse such a file.
    logging.getLogger("bs4.dammit").disabled = True
    return UnicodeDammit(data, user_encodings=_ENCODINGS).original_encoding or "utf-8"


def text_stream(data: bytes, encoding: str) -> TextIO:
    """The bytes as a stream of text, with its line ends as they are."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    except LookupError:
        raise IllegalArgumentException(
            f"no encoding is named {encoding!r}; try utf-8, cp1252 or utf-16"
        ) from None


@contextmanager
def decoding(name: PathLike) -> Iterator[None]:
    """Turn a failure to decode the named file into a message that gives the cure."""
    try:
        yield
    except UnicodeError as error:
        raise IllegalArgumentException(
            f"{name}: cannot decode this; if it is text, name its encoding with --encoding"
        ) from error


def decode(data: bytes, name: PathLike, encoding: str | None = None) -> str:
    """The text of the named file's bytes. Raises IllegalArgumentException if they hold none."""
    with decoding(name):
        return text_stream(data, encoding or detect(data)).read().removeprefix("\ufeff")


def check_apart(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raise IllegalArgumentException if writing the output would destroy an input, or data."""
    target = Path(os.path.expanduser(output))
    if target.is_file() and target.suffix.lower() in _DATA_SUFFIXES:
        raise IllegalArgumentException(f"{output}: this file holds data; write to another")
    for path in inputs:
        with suppress(OSError):
            if target.is_file() and target.samefile(find(path)):
                raise IllegalArgumentException(f"{output}: this file is an input; write to another")


@contextmanager
def replacing(path: PathLike, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write a file whole or not at all. A new file gets `mode`; an old one keeps its own."""
    given = Path(os.path.expanduser(path))
    if given.exists() and not given.is_file():
        with given.open("wb") as device:
            yield device
        return
    target = given.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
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
