"""Reading the files that text is generated from."""

from typing import IO

from classifier import files
from classifier.errors import IllegalArgumentException

# Twenty times the works of Shakespeare. In the letter style it takes nearly 2 GB of memory.
MAX_BYTES = 100_000_000
# PDF, RTF and Word files can pass for text, and would yield only their markup.
_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(path: files.PathLike, encoding: str | None = None) -> str:
    """The text of a file. Raises OSError or IllegalArgumentException if it has none."""
    with files.find(path).open("rb") as stream:
        return read_stream(stream, str(path), encoding)


def read_stream(stream: IO[bytes], name: str, encoding: str | None = None) -> str:
    """As `read`, from an open file."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise IllegalArgumentException(f"{name}: over {MAX_BYTES // 10**6} MB; use a part of it")
    if data.startswith(_DOCUMENTS) or _is_binary(text := files.decode(data, name, encoding)):
        raise IllegalArgumentException(f"{name}: this is not plain text; save it as a UTF-8 .txt")
    return text


def _is_binary(text: str) -> bool:
    """Compressed data has a NUL in every 256 bytes. Text has at most a stray one."""
    return text.count("\0") > 1 + len(text) // 1000
