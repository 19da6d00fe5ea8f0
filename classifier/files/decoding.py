"""A file's bytes as text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.files.finding import PathLike

# What spreadsheets and editors write, unless a byte-order mark says otherwise.
_ENCODINGS = ["utf-8", "cp1252"]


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
def decoding_errors(name: PathLike) -> Iterator[None]:
    """Turn a failure to decode the named file into a message that gives the cure."""
    try:
        yield
    except UnicodeError as error:
        raise IllegalArgumentException(
            Advice(
                f"{name}: cannot decode this",
                "if it is text, name its encoding with {}",
                Setting("encoding"),
            )
        ) from error


def decode(data: bytes, name: PathLike, encoding: str | None = None) -> str:
    """The text of the named file's bytes. Raises IllegalArgumentException if they hold none."""
    with decoding_errors(name):
        return text_stream(data, encoding or detect(data)).read().removeprefix("\ufeff")
