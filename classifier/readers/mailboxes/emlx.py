"""Apple Mail's `.emlx` file: a byte count, that many bytes of mail, and a property list."""

import os
import re
from typing import NamedTuple

# Mail pads the count with spaces to ten characters. A header field follows it.
_COUNT = re.compile(
    rb"(?=[\d ]{10,}[\r\n]|\d+\s+(?:Return-Path|Received|From):)\d{1,10} *(?:\r\n?|\n)(?=\S+:)"
)
_INTEGER = re.compile(rb"<key>(flags|date-received)</key>\s*<(?:integer|real)>(\d{1,20})")
_READ, _DELETED, _ANSWERED, _FLAGGED = 0x1, 0x2, 0x4, 0x10
# The end of a file, which holds all of any usual property list.
_TAIL_BYTES = 4096


class Properties(NamedTuple):
    """What Mail has noted about a mail."""

    seen: bool
    deleted: bool
    arrived: int


def recognises(head: bytes) -> bool:
    """Whether a file that starts with these bytes is an `.emlx`."""
    return bool(_COUNT.match(head))


def mail(data: bytes) -> bytes:
    """The raw mail in the file. The count is ignored, since new line ends make it wrong."""
    count = _COUNT.match(data)
    rest = data[count.end() :] if count else data
    raw, found, last = rest.rpartition(b"<?xml")
    return raw if found and b"<plist" in last else rest


def properties(path: str) -> Properties:
    """The file's flags, without reading its mail."""
    with open(path, "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        file.seek(max(status.st_size - _TAIL_BYTES, 0))
        values = dict(_INTEGER.findall(file.readall().rpartition(b"<plist")[2]))
    flags = int(values.get(b"flags", 0))
    arrived = int(values.get(b"date-received", status.st_mtime))
    return Properties(bool(flags & (_READ | _ANSWERED | _FLAGGED)), bool(flags & _DELETED), arrived)
