"""A mail, or a part of one, cut into its header's fields and its body. Nothing here raises."""

import re

from attrs import define

from classifier.readers.parsing import charsets, media, parameters, transfer

BOM = b"\xef\xbb\xbf"
# In bytes. Mail servers refuse far shorter headers. Stored identities depend on this number.
MAX_HEAD = 256 * 1024
#: Ends the header of a raw mail, whose lines may still end in CRLF.
BLANK_LINE = re.compile(rb"\n\r?\n")

_FIELD = re.compile(rb"(?:([!-9;-~]++)[ \t]*+:)?(.*+(?:\n[ \t].*+)*+)\n")
#: The fields that decide what a reader sees.
SHOWN = {b"from", b"subject", b"content-type", b"content-transfer-encoding", b"content-disposition"}
_BLANK = re.compile(rb"\n\n")  # Twice as fast as `bytes.find`.
# The blank line, where an editor has left spaces on it: no field follows.
_PADDED_BLANK = re.compile(rb"\n[ \t]++\n(?![ \t]|[!-9;-~]++:)")
_ENVELOPE = re.compile(rb">?From (?![ \t]*:).*\n")
_TYPE = re.compile(rb"[\s\"]*+([\w.+-]++)\s*+(/)\s*+([\w.+-]++)")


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
    #: Whether it repeats a field that decides what is shown. Programs differ on which one counts.
    is_ambiguous: bool = False
    #: Whether it is attached, or an alternative that is not shown. `structure.walk` sets this.
    is_aside: bool = False

    def get(self, name: bytes) -> bytes:
        """The value of the field with this lower-case name, or nothing."""
        return self.values.get(name, b"").strip()

    def header(self, name: bytes) -> str:
        """`get`, as one line of text."""
        return charsets.header(self.get(name), self.parameters.get(b"charset", b""))

    def data(self, limit: int | None = None) -> bytes:
        """The first `limit` bytes of the body, with the transfer encoding undone."""
        encoding = self.values.get(b"content-transfer-encoding")
        body = self.body[:limit]
        return transfer.decode(body, parameters.without_comments(encoding)) if encoding else body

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
    return read_part(without_envelope(raw))


def timestamp(date: str) -> int | None:
    """A date as mail spells it, in seconds since 1970. None if it is no date."""
    from email.utils import mktime_tz, parsedate_tz

    try:
        parsed = parsedate_tz(date)
        return mktime_tz(parsed) if parsed else None
    except (ValueError, OverflowError, IndexError):
        return None


def written(fields: list[tuple[bytes, bytes]]) -> bytes:
    """The fields as the lines of a header."""
    return b"".join([(name and name + b":") + value + b"\n" for name, value in fields])


def without_envelope(raw: bytes) -> bytes:
    """The mail with Unix line ends and without the `From ` line of an mbox."""
    if b"\r" in raw:
        raw = raw.replace(b"\r" if ends_lines_with_cr(raw) else b"\r\n", b"\n")
    raw = raw.removeprefix(BOM).lstrip(b"\n")
    envelope = _ENVELOPE.match(raw)
    return raw[envelope.end() :] if envelope else raw


def read_part(raw: bytes) -> Part:
    """A header and its body, which have Unix line ends."""
    if raw.startswith(b"\n"):
        head, body = b"", raw[1:]
    elif blank := _BLANK.search(raw, 0, MAX_HEAD):
        head, body = raw[: blank.start() + 1], raw[blank.end() :]
    else:
        head, body = raw[:MAX_HEAD].removesuffix(b"\n") + b"\n", raw[MAX_HEAD:]
    part = _parted(head, body)
    if b"" in part.values and (padded := _PADDED_BLANK.search(head)):
        return _parted(head[: padded.start() + 1], raw[padded.end() :])
    return part


def _parted(head: bytes, body: bytes) -> Part:
    return of_fields(_FIELD.findall(head), body, len(head))


def of_fields(fields: list[tuple[bytes, bytes]], body: bytes, head_size: int = 0) -> Part:
    """The part with these fields and this body."""
    values: dict[bytes, bytes] = {}
    is_ambiguous = False
    for name, value in fields:
        if (name := name.lower()) not in values:
            values[name] = value
        elif name in SHOWN and value != values[name]:
            is_ambiguous = True
    declared = parameters.without_comments(values.get(b"content-type", b""))
    named = _TYPE.match(declared)
    kind = b"".join(named.groups()).lower() if named else media.PLAIN
    return Part(fields, body, head_size, values, kind, parameters.parse(declared), is_ambiguous)
