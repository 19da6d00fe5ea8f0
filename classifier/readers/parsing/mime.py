"""A mail's structure: header fields, and the parts in its body. Nothing here raises."""

import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from attrs import define

from classifier.readers.parsing import charsets, transfer

BOM = b"\xef\xbb\xbf"
# In bytes. Mail servers refuse far shorter headers. What follows this much counts as body.
MAX_HEAD = 256 * 1024
# Bounds the walk, in bytes searched for boundaries. What is left over is read as plain text.
_WORK_BUDGET = 400_000_000
# What a part, and a byte of its header, cost beside a byte searched.
_PART_COST, _HEAD_BYTE_COST = 10_000, 150
_MAX_PARTS = _WORK_BUDGET // _PART_COST
# In bytes. No subject, address or file name that a person reads is longer.
_MAX_VALUE = 4096

_FIELD = re.compile(rb"(?:([!-9;-~]++)[ \t]*+:)?(.*+(?:\n[ \t].*+)*)\n")
# The blank line, where an editor has left spaces on it: no field follows.
_PADDED_BLANK = re.compile(rb"\n[ \t]++\n(?![ \t]|[!-9;-~]++:)")
_ENVELOPE = re.compile(rb">?From (?![ \t]*:).*\n")
_TYPE = re.compile(rb"[\s\"]*+([\w.+-]++/[\w.+-]++)")
_PARAMETER = re.compile(rb'[;\s]([\w-]++)(\*\d++)?(\*?)\s*+=\s*+(?:"([^"]*+)"?|([^;\n]*+))')
_LIKELY_BOUNDARY = re.compile(rb"\n--(\S{1,200}+)[ \t]*+\ncontent-", re.I)
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]{0,200}+(?:\n|\Z)")


@define
class Part:
    """A mail, or a part of one. A line of the header that is no field has an empty name."""

    fields: list[tuple[bytes, bytes]]
    body: bytes
    head_size: int
    #: Lower-case name -> the value of the first such field.
    values: dict[bytes, bytes]
    type: bytes
    parameters: dict[bytes, bytes]

    def get(self, name: bytes) -> bytes:
        """The value of the field with this lower-case name, or nothing."""
        return self.values.get(name, b"").strip()[:_MAX_VALUE]

    def header(self, name: bytes) -> str:
        """`get`, as one line of text."""
        return charsets.header(self.get(name), self.parameters.get(b"charset", b""))

    def data(self, limit: int | None = None) -> bytes:
        """The first `limit` bytes of the body, with the transfer encoding undone."""
        return transfer.decode(self.body[:limit], self.get(b"content-transfer-encoding"))

    def is_attached(self) -> bool:
        """Whether a mail program shows it only on request."""
        return self.get(b"content-disposition")[:10].lower() == b"attachment"

    def file_name(self) -> str:
        """The name of the attachment, or nothing."""
        given = _parameters(self.get(b"content-disposition")).get(b"filename")
        name = given or self.parameters.get(b"name")
        return charsets.header(name) if name else ""


def ends_lines_with_cr(raw: bytes) -> bool:
    """Whether the mail is from the classic Mac OS, but for newlines that delivery appended."""
    first = raw.find(b"\n")
    line = raw if first < 0 else raw[:first].removesuffix(b"\r")
    return b"\r" in line and not raw[len(line) :].strip()


def read(raw: bytes) -> Part:
    """A whole mail, with Unix line ends and without the `From ` line of an mbox."""
    if b"\r" in raw:
        raw = raw.replace(b"\r" if ends_lines_with_cr(raw) else b"\r\n", b"\n")
    raw = raw.removeprefix(BOM).lstrip(b"\n")
    envelope = _ENVELOPE.match(raw)
    return _part(raw[envelope.end() :] if envelope else raw)


def walk(mail: Part) -> Iterator[Part]:
    """The mail and every part in it, however deep. Of alternatives, the one shown comes first.

    A container that cannot be opened is given as `text/plain`.
    """
    budget = _WORK_BUDGET
    waiting: list[Part | bytes] = [mail]
    while waiting:
        part = waiting.pop()
        if isinstance(part, bytes):
            part = _part(part) if budget > 0 else Part([], part, 0, {}, b"text/plain", {})
        budget -= _PART_COST + _HEAD_BYTE_COST * part.head_size
        if part.type.startswith((b"multipart/", b"message/")):
            budget -= 4 * len(part.body)
            inner = children(part, budget // _PART_COST - len(waiting))
            waiting += inner if part.type == b"multipart/alternative" else reversed(inner)
            if not inner:
                part = Part(part.fields, part.body, 0, part.values, b"text/plain", part.parameters)
        yield part


def children(part: Part, most: int = _MAX_PARTS) -> list[bytes]:
    """The raw parts directly inside a container. Past `most`, the last one holds the rest."""
    if most <= 0:
        return []
    if part.type.startswith(b"message/"):
        if part.type not in (b"message/rfc822", b"message/global"):
            return []
        encoded = b"base64" in part.get(b"content-transfer-encoding").lower()
        return [part.data(MAX_HEAD).replace(b"\r\n", b"\n") if encoded else part.body]
    body = b"\n" + part.body
    found = _split(body, part.parameters.get(b"boundary", b"").strip(), most)
    if not found and (guess := _LIKELY_BOUNDARY.search(body, 0, MAX_HEAD)):
        return _split(body, guess[1], most)
    if part.type == b"multipart/digest":  # Here a part with no header is a whole mail.
        return [piece.removeprefix(b"\n") for piece in found]
    return found


def _split(body: bytes, boundary: bytes, most: int) -> list[bytes]:
    marker = b"\n--" + boundary
    pieces = []
    start = position = 0
    for _ in range(most if boundary else 0):
        found = body.find(marker, position)
        if found < 0:
            break
        position = found + len(marker)
        if ending := _AFTER_BOUNDARY.match(body, position):
            pieces.append(body[start:found])
            start = len(body) if ending[1] else ending.end()
            position = max(ending.end() - 1, position)
    if not pieces:
        return []
    preamble, *parts = *pieces, body[start:]
    parts = [part for part in parts if part]
    # Mail programs do not show what precedes the first boundary, unless that one went missing.
    if not parts or preamble[:1000].lstrip().lower().startswith(b"content-"):
        parts.insert(0, preamble.lstrip())
    return parts


def _part(raw: bytes) -> Part:
    if raw.startswith(b"\n"):
        head, body = b"", raw[1:]
    elif (end := raw.find(b"\n\n", 0, MAX_HEAD)) >= 0:
        head, body = raw[: end + 1], raw[end + 2 :]
    else:
        head, body = raw[:MAX_HEAD].removesuffix(b"\n") + b"\n", raw[MAX_HEAD:]
    part = _parted(head, body)
    if b"" in part.values and (padded := _PADDED_BLANK.search(head)):
        return _parted(head[: padded.start() + 1], raw[padded.end() :])
    return part


def _parted(head: bytes, body: bytes) -> Part:
    fields = _FIELD.findall(head)
    values = {name.lower(): value for name, value in reversed(fields)}
    declared = values.get(b"content-type", b"")[:_MAX_VALUE]
    kind = _TYPE.match(declared)
    media = kind[1].lower() if kind else b"text/plain"
    return Part(fields, body, len(head), values, media, _parameters(declared))


def _parameters(value: bytes) -> dict[bytes, bytes]:
    """The parameters of a field, with those that RFC 2231 cuts up or escapes made whole."""
    found: dict[bytes, bytes] = {}
    escaped = set()
    for name, numbered, star, quoted, bare in _PARAMETER.findall(value):
        name = name.lower()
        goes_on = numbered not in (b"", b"*0")
        found[name] = (found.get(name, b"") if goes_on else b"") + (quoted or bare.strip())
        if star:
            escaped.add(name)
    for name in escaped:
        *prefix, data = found[name].split(b"'", 2)
        found[name] = charsets.text(unquote_to_bytes(data), b"".join(prefix[:1])).encode()
    return found
