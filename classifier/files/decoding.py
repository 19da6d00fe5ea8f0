"""A file's bytes as text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.files.finding import PathLike

# What spreadsheets and editors write. With a free choice, chardet takes rare code pages for these.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp1254", "koi8-r",
    "gb18030", "big5", "cp932", "cp949",
)  # fmt: skip


def detect(data: bytes) -> str:
    """The encoding of a file's bytes, by Python's name for it."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, compat_names=False
    )
    return found["encoding"] or "utf-8"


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
