"""A mail's structure: header fields, and the parts in its body. Nothing here raises."""

import re
from collections.abc import Iterator
from itertools import islice

from attrs import define, evolve

from classifier.readers.parsing import charsets, media, parameters, transfer

BOM = b"\xef\xbb\xbf"
# In bytes. Mail servers refuse far shorter headers. Stored identities depend on this number.
MAX_HEAD = 256 * 1024
# Bounds the walk, in bytes searched for boundaries. What is left over is read as plain text.
_WORK_BUDGET = 1_000_000_000
# What a part, and a byte of its header, cost beside a byte searched.
_PART_COST, _HEAD_BYTE_COST = 10_000, 50
_MAX_PARTS = _WORK_BUDGET // _PART_COST
# In bytes. The standard allows a boundary 70.
_MAX_MARKER = 200
# In bytes of a body, before decoding: enough to tell what kind of file it is.
_SNIFFED = 1024

_FIELD = re.compile(rb"(?:([!-9;-~]++)[ \t]*+:)?(.*+(?:\n[ \t].*+)*+)\n")
# The fields that decide what a reader sees.
_SHOWN_FIELD = re.compile(
    rb"\n((?:from|subject|content-[a-z-]++)[ \t]*+:.*+(?:\n[ \t].*+)*+)", re.I
)
# The blank line, where an editor has left spaces on it: no field follows.
_PADDED_BLANK = re.compile(rb"\n[ \t]++\n(?![ \t]|[!-9;-~]++:)")
_ENVELOPE = re.compile(rb">?From (?![ \t]*:).*\n")
_TYPE = re.compile(rb"[\s\"]*+([\w.+-]++)\s*+(/)\s*+([\w.+-]++)")
_LIKELY_BOUNDARY = re.compile(rb"\n--(\S{1,200}+)[ \t]*+\ncontent-", re.I)
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]*+(?=\n|\Z)")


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
        return self.values.get(name, b"").strip()

    def header(self, name: bytes) -> str:
        """`get`, as one line of text."""
        return charsets.header(self.get(name), self.parameters.get(b"charset", b""))

    def data(self, limit: int | None = None) -> bytes:
        """The first `limit` bytes of the body, with the transfer encoding undone."""
        encoding = parameters.without_comments(self.values.get(b"content-transfer-encoding", b""))
        return transfer.decode(self.body[:limit], encoding)

    def is_attached(self) -> bool:
        """Whether a mail program shows it only on request."""
        return self.get(b"content-disposition")[:10].lower() == b"attachment"

    def file_name(self) -> bytes:
        """The name of the attachment, as a header spells it, or nothing."""
        given = b""
        if disposition := self.values.get(b"content-disposition"):
            given = parameters.parse(parameters.without_comments(disposition)).get(b"filename", b"")
        return given or self.parameters.get(b"name", b"")


def ends_lines_with_cr(raw: bytes) -> bool:
    """Whether the mail is from the classic Mac OS, but for newlines that delivery appended."""
    first = raw.find(b"\n")
    line = raw if first < 0 else raw[:first].removesuffix(b"\r")
    return b"\r" in line and not raw[len(line) :].strip()


def read(raw: bytes) -> Part:
    """A whole mail, with Unix line ends and without the `From ` line of an mbox."""
    return _part(_without_envelope(raw))


def walk(mail: Part) -> Iterator[Part]:
    """The mail and every part in it, however deep. Of alternatives, the one shown comes first.

    Each has the type that it is read as, which `media` tells from its name and first bytes too.
    A container that cannot be opened is given as `text/plain`.
    """
    budget = _WORK_BUDGET
    waiting: list[Part | bytes] = [mail]
    while waiting:
        part = waiting.pop()
        if isinstance(part, bytes):
            part = _part(part) if budget > 0 else Part([], part, 0, {}, media.PLAIN, {})
        budget -= _PART_COST + _HEAD_BYTE_COST * part.head_size
        part = _as_shown(part)
        if part.type.startswith((b"multipart/", b"message/")):
            budget -= len(part.body)
            inner = children(part, budget // _PART_COST - len(waiting))
            waiting += inner if part.type == b"multipart/alternative" else reversed(inner)
            if not inner:
                part = evolve(part, type=media.PLAIN)
        yield part


def children(part: Part, most: int = _MAX_PARTS) -> list[bytes]:
    """The raw parts directly inside a container. Past `most`, the last one holds the rest."""
    if most <= 0:
        return []
    if part.type.startswith(b"message/"):
        if part.type not in (media.MAIL, b"message/global"):
            return []
        return [_without_envelope(part.data())]
    body = b"\n" + part.body
    found = _split(body, part.parameters.get(b"boundary", b"").strip(), most)
    if not found and (guess := _LIKELY_BOUNDARY.search(body)):
        return _split(body, guess[1], most)
    if part.type == b"multipart/digest":  # Here a part with no header is a whole mail.
        return [piece.removeprefix(b"\n") for piece in found]
    return found


def _without_envelope(raw: bytes) -> bytes:
    if b"\r" in raw:
        raw = raw.replace(b"\r" if ends_lines_with_cr(raw) else b"\r\n", b"\n")
    raw = raw.removeprefix(BOM).lstrip(b"\n")
    envelope = _ENVELOPE.match(raw)
    return raw[envelope.end() :] if envelope else raw


def _as_shown(part: Part) -> Part:
    """The part with all the fields that matter, however long its header, and its true type."""
    if part.head_size >= MAX_HEAD and (end := part.body.find(b"\n\n")) >= 0:
        head = b"\n" + written(part.fields)[:-1] + part.body[:end]
        shown = [field[1][:MAX_HEAD] + b"\n" for field in islice(_SHOWN_FIELD.finditer(head), 20)]
        if shown:
            part = _parted(b"".join(shown), part.body[end + 2 :])
    if part.type.startswith(b"multipart/"):
        return part
    name = part.file_name()
    if not name and part.type in (media.PLAIN, media.HTML):
        return part
    kind = media.read_as(part.type, charsets.header(name), part.data(_SNIFFED))
    return part if kind == part.type else evolve(part, type=kind)


def written(fields: list[tuple[bytes, bytes]]) -> bytes:
    """The fields as the lines of a header."""
    return b"".join([(name and name + b":") + value + b"\n" for name, value in fields])


def _split(body: bytes, boundary: bytes, most: int) -> list[bytes]:
    pieces = []
    start = 0
    for found, ending in islice(_delimiters(body, b"\n--" + boundary), most if boundary else 0):
        pieces.append(body[start:found])
        start = len(body) if ending[1] else ending.end() + 1
    if not pieces:
        return []
    preamble, *parts = *pieces, body[start:]
    parts = [part for part in parts if part]
    # Mail programs do not show what precedes the first boundary, unless that one went missing.
    if not parts or preamble[:1000].lstrip().lower().startswith(b"content-"):
        parts.insert(0, preamble.lstrip())
    return parts


def _delimiters(body: bytes, marker: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Where each boundary line starts, and its ending, whose group is the `--` of the last one."""
    position = 0
    while (found := body.find(marker, position)) >= 0:
        ending = _AFTER_BOUNDARY.match(body, found + len(marker))
        if not ending:
            # A pattern is slow to make, but skips any number of lines that only start alike.
            pattern = re.compile(re.escape(marker[:_MAX_MARKER]) + _AFTER_BOUNDARY.pattern)
            yield from ((line.start(), line) for line in pattern.finditer(body, found))
            return
        yield found, ending
        position = ending.end()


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
    declared = parameters.without_comments(values.get(b"content-type", b""))
    named = _TYPE.match(declared)
    kind = b"".join(named.groups()).lower() if named else media.PLAIN
    return Part(fields, body, len(head), values, kind, parameters.parse(declared))
