"""Streams of bytes: put back together after a look at their start, unpacked, and kept in bounds."""

import io
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from classifier.errors import IllegalArgumentException

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

GZIP = b"\x1f\x8b"
#: Enough of a file's start to tell its format.
SNIFF_BYTES = 8192
#: A file whose name ends so is a table, however it starts.
DELIMITED = (".csv", ".tsv", ".tab")
# The most that we hold in memory of a pipe or a packed file, whose length nothing tells before.
_MAX_UNSIZED_BYTES = 1 << 30
# Real text packs to a third or a tenth of its size. Only a small file may pack much better.
_MAX_PACKING_RATIO, _SMALL_BYTES = 100, 128 << 20
# A browser may pack a download that is packed already. A third layer is made on purpose.
_MAX_GZIP_LAYERS = 2
_BLOCK_BYTES = 1 << 20


def sniff(stream: BinaryIO) -> tuple[bytes, BinaryIO]:
    """The stream's first `SNIFF_BYTES`, and a stream that still begins with them."""
    head = stream.read(SNIFF_BYTES)
    if not is_file(stream):
        return head, rewound(head, stream)
    stream.seek(-len(head), io.SEEK_CUR)
    return head, stream


def rewound(head: bytes, rest: BinaryIO) -> BinaryIO:
    """A stream, which may be a pipe, with the head that was read from it put back."""
    return io.BufferedReader(_Joined(head, rest))


def whole(stream: BinaryIO, name: str) -> bytes:
    """All of a stream. Raises IllegalArgumentException on one too long, unless it is a file."""
    data = io.BytesIO()  # Grown in place, so that a large file is never in memory twice.
    while block := stream.read(_BLOCK_BYTES):
        data.write(block)
        if not is_file(stream):
            check_length(name, data.tell())
    return data.getvalue()


def check_length(name: str, length: int) -> None:
    """Raise IllegalArgumentException if that is more of a pipe or a packed file than we hold."""
    if length > _MAX_UNSIZED_BYTES:
        raise IllegalArgumentException(
            f"{name}: this comes to more than {_MAX_UNSIZED_BYTES >> 20:,} MB; "
            "split it, or save it as a plain file first"
        )


def is_file(stream: BinaryIO) -> bool:
    """Whether it reads a regular file, and not a pipe, a device or unpacked data."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except (OSError, ValueError):
        return False


def check_packing(name: str, packed: int, unpacked: int) -> None:
    """Raise IllegalArgumentException if so few bytes unpack to more than real data would."""
    if unpacked > max(_SMALL_BYTES, _MAX_PACKING_RATIO * packed):
        raise IllegalArgumentException(
            f"{name}: this unpacks to more than {_MAX_PACKING_RATIO} times its size; "
            "if you trust it, unpack it or save it as plain CSV first"
        )


@contextmanager
def gunzipped(stream: BinaryIO, name: str) -> Iterator[BinaryIO]:
    """What a gzip stream holds. Raises IllegalArgumentException if it is damaged, or a bomb."""
    import gzip

    packed = _Joined(b"", stream)
    try:
        layer = gzip.GzipFile(mode="rb", fileobj=io.BufferedReader(packed))
        for _ in range(_MAX_GZIP_LAYERS - 1):
            if layer.peek(len(GZIP)).startswith(GZIP):
                layer = gzip.GzipFile(mode="rb", fileobj=layer)
        if layer.peek(len(GZIP)).startswith(GZIP):
            raise IllegalArgumentException(f"{name}: this is packed many times over; unpack it")
        yield io.BufferedReader(_Unpacked(layer, packed, name))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise IllegalArgumentException(
            f"{name}: the gzip file is damaged or cut short; copy it again"
        ) from error


class _Joined(io.RawIOBase):
    """Some bytes and then a stream. `count` is how much of them has been read."""

    def __init__(self, head: bytes, rest: BinaryIO | io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._head.read(len(view)) or self._rest.read(len(view))
        view[: len(data)] = data
        self.count += len(data)
        return len(data)


class _Unpacked(_Joined):
    """A stream of unpacked data that stops when it outgrows its source too far."""

    def __init__(self, data: io.BufferedIOBase, source: _Joined, name: str) -> None:
        super().__init__(b"", data)
        self._source, self._name = source, name

    def readinto(self, buffer: "WriteableBuffer") -> int:
        check_packing(self._name, self._source.count, self.count)
        return super().readinto(buffer)
