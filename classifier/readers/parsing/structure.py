"""The parts inside a mail, however they are nested or broken. Nothing here raises."""

import re
from collections.abc import Iterator
from itertools import islice

from attrs import evolve

from classifier.readers.parsing import charsets, media, mime
from classifier.readers.parsing.mime import Part

# Bounds the walk, in bytes searched for boundaries. What is left over is read as plain text.
_WORK_BUDGET = 1_000_000_000
# What a part, and a byte of its header, cost beside a byte searched.
_PART_COST, _HEAD_BYTE_COST = 10_000, 50
_MAX_PARTS = _WORK_BUDGET // _PART_COST
# Each may double the parts that are read, so only this many ambiguous headers are read both ways.
_MAX_SECOND_READINGS = 10
# Real mail has three at most. Of more, only the last are looked at to find the one shown.
_MAX_ALTERNATIVES = 10
# In bytes. The standard allows a boundary 70.
_MAX_MARKER = 200
# In bytes of a body, before decoding: enough to tell what kind of file it is.
_SNIFFED = 1024

_SHOWN_FIELD = rb"(?i)\n((?:%s)[ \t]*+:.*+(?:\n[ \t].*+)*+)" % b"|".join(sorted(mime.SHOWN))
_LIKELY_BOUNDARY = re.compile(rb"\n--(\S{1,200}+)[ \t]*+\ncontent-", re.I)
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]*+(?=\n|\Z)")


def walk(mail: Part) -> Iterator[Part]:
    """The mail and every part in it, however deep. Alternatives come last to first.

    Each has the type that it is read as, which `media` tells from its name and first bytes too.
    One whose header is ambiguous comes again at the end, with the last of each repeated field.
    A container that cannot be opened is given as `text/plain`.
    """
    budget, second_readings = _WORK_BUDGET, 0
    # Each part, and whether it lies in one that is shown only on request.
    waiting: list[tuple[Part | bytes, bool]] = [(mail, False)]
    while waiting:
        part, is_aside = waiting.pop()
        if isinstance(part, bytes):
            part = mime.read_part(part) if budget > 0 else mime.of_fields([], part)
        budget -= _PART_COST + _HEAD_BYTE_COST * part.head_size
        if part.head_size >= mime.MAX_HEAD:
            part = _past_long_header(part)
        if part.is_ambiguous and second_readings < _MAX_SECOND_READINGS:
            second_readings += 1
            other = evolve(mime.of_fields(part.fields[::-1], part.body), is_ambiguous=False)
            waiting.insert(0, (other, is_aside))
        part = _as_opened(part, is_aside)
        if part.type.startswith((b"multipart/", b"message/")):
            budget -= len(part.body)
            inner = children(part, budget // _PART_COST - len(waiting))
            if part.type == b"multipart/alternative":
                shown = _shown_alternative(inner)
                waiting += [(raw, part.is_aside or raw is not shown) for raw in inner]
            else:
                waiting += [(raw, part.is_aside) for raw in reversed(inner)]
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
        return [mime.without_envelope(part.data())]
    body = b"\n" + part.body
    found = _split(body, part.parameters.get(b"boundary", b"").strip(), most)
    if not found and (guess := _LIKELY_BOUNDARY.search(body)):
        return _split(body, guess[1], most)
    if part.type == b"multipart/digest":  # Here a part with no header is a whole mail.
        return [piece.removeprefix(b"\n") for piece in found]
    return found


def _shown_alternative(alternatives: list[bytes]) -> bytes | None:
    """The last one that a mail program can show."""
    for raw in reversed(alternatives[-_MAX_ALTERNATIVES:]):
        if mime.read_part(raw).type.startswith((media.PLAIN, media.HTML, b"multipart/")):
            return raw
    return None


def _past_long_header(part: Part) -> Part:
    """The part with its true body and the fields that matter, where its header was cut short."""
    end = part.body.find(b"\n\n")
    if end < 0 or not all(name for name, _ in part.fields[:-1]):
        return part
    head = b"\n" + mime.written(part.fields)[:-1] + part.body[:end]
    shown = islice(re.finditer(_SHOWN_FIELD, head), 2 * len(mime.SHOWN))
    fields = [field[1][: mime.MAX_HEAD].partition(b":") for field in shown]
    return mime.of_fields(
        [(name.rstrip(), value) for name, _, value in fields], part.body[end + 2 :]
    )


def _as_opened(part: Part, is_aside: bool) -> Part:
    """The part with the type that it opens as, and marked if it opens only on request."""
    name, kind = part.file_name(), part.type
    is_multipart = kind.startswith(b"multipart/")
    is_inline = not name and (is_multipart or kind in (media.PLAIN, media.HTML))
    if not is_inline and not is_multipart:
        kind = media.read_as(kind, charsets.header(name), part.data(_SNIFFED))
    is_attached = part.get(b"content-disposition")[:10].lower() == b"attachment"
    if is_inline and not is_attached and not is_aside:
        return part
    return evolve(part, type=kind, is_aside=True)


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
