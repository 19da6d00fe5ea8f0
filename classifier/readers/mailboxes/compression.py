"""Mail that is stored compressed, in any of the ways that Dovecot offers."""

import io
import sys
from collections.abc import Callable
from typing import BinaryIO

# Dovecot frames LZ4 blocks in its own way: this, the size of an unpacked block, and then each
# block after its length. The numbers have four bytes, the highest first.
_DOVECOT_LZ4 = b"Dovecot-LZ4\x0d\x2a\x9b\xc5"


def recognises(head: bytes) -> bool:
    """Whether a file that starts with these bytes is compressed."""
    return head.startswith(_STARTS)


def unpack(data: bytes, limit: int) -> bytes:
    """The first `limit` bytes that the data unpacks to. Raises ValueError if it is damaged."""
    unpacker = next(each for start, each in _UNPACKERS.items() if data.startswith(start))
    try:
        return unpacker(io.BytesIO(data), limit)
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own.
        raise ValueError("the compressed file is damaged or cut short") from error


def _gzip(packed: io.BytesIO, limit: int) -> bytes:
    import gzip

    return start_of(gzip.GzipFile(fileobj=packed), limit)


def _bzip2(packed: io.BytesIO, limit: int) -> bytes:
    import bz2

    return start_of(bz2.BZ2File(packed), limit)


def _xz(packed: io.BytesIO, limit: int) -> bytes:
    import lzma

    return start_of(lzma.LZMAFile(packed), limit)


def _zstd(packed: io.BytesIO, limit: int) -> bytes:
    if sys.version_info >= (3, 14):  # pragma: no cover
        from compression import zstd
    else:
        from backports import zstd

    return start_of(zstd.ZstdFile(packed), limit)


def _lz4(packed: io.BytesIO, limit: int) -> bytes:
    from lz4 import block

    packed.seek(len(_DOVECOT_LZ4))
    block_size = min(int.from_bytes(packed.read(4)), limit)
    unpacked = bytearray()
    while len(unpacked) < limit and (length := packed.read(4)):
        unpacked += block.decompress(packed.read(int.from_bytes(length)), block_size)
    return bytes(unpacked[:limit])


def start_of(stream: BinaryIO | io.BufferedIOBase, limit: int) -> bytes:
    """The stream's first `limit` bytes. `read(limit)` would set that much memory aside."""
    unpacked = io.BytesIO()
    while block := stream.read(min(1 << 16, limit - unpacked.tell())):
        unpacked.write(block)
    return unpacked.getvalue()


_UNPACKERS: dict[bytes, Callable[[io.BytesIO, int], bytes]] = {
    b"\x1f\x8b": _gzip,
    b"\xfd7zXZ\x00": _xz,
    b"\x28\xb5\x2f\xfd": _zstd,
    _DOVECOT_LZ4: _lz4,
    **{b"BZh%d1AY&SY" % level: _bzip2 for level in range(1, 10)},
}
_STARTS = tuple(_UNPACKERS)
