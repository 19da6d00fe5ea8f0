"""An mbox: many mails in one file, each after a `From ` line."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from classifier.readers.mailboxes import takeout
from classifier.readers.mailboxes.account import Entry, version_of
from classifier.readers.mailboxes.marks import Marks
from classifier.readers.parsing import mime
from classifier.readers.record import Options, Record

# Read at once: large enough for quick searching, and small beside a mailbox.
_BLOCK_BYTES = 1 << 20
# Longer than any separator, so one that a block cuts in two is found with the next block.
_OVERLAP_BYTES = 1000
# Bodies may hold unescaped lines such as "From Russia with love". A separator ends in a date or
# has only an address, and a header field follows it.
_SEPARATOR = re.compile(
    rb"\nFrom (?:(?:-|MAILER-DAEMON|[^\s@]{1,200}+@\S{1,200}+)?[ \t]{0,9}\r?"
    rb"|(?=.{0,300}\d:\d\d)(?=.{0,300}\d{4})"
    rb"(?=.{0,300}(?:[A-Z][a-z]{2},? +\d|\d-\d\d-\d))"
    rb"(?=.{0,400}(?:\d|[A-Z]\)?|remote from \S{1,200})[ \t]{0,9}\r?\n).{0,400}+)"
    rb"\n(?=[!-9;-~]{1,200}+[ \t]?:|>From )"
)
_QUOTED = re.compile(rb"\n>(?=>*+From )")
# Quoted `From ` lines in one mail. Each costs memory, and no real mail has this many.
_MAX_QUOTED = 100_000


def recognises(head: bytes) -> bool:
    """Whether a file that starts with these bytes is an mbox."""
    start = _with_newlines(head.removeprefix(mime.BOM), _line_end(head))
    return bool(_SEPARATOR.match(b"\n" + start.lstrip(b"\r\n")))


def read(stream: BinaryIO, name: str, options: Options) -> Iterator[Record]:
    """The mails that are not deleted, as `name#1` and so on, one in memory at a time.

    Those from Google Takeout have labels. If they are needed and none means spam, the last
    step raises IllegalArgumentException.
    """
    left_out: Counter[str] = Counter()
    labels = takeout.Labels(options)
    for number, raw in enumerate(split(stream), 1):
        marks = Marks(raw)
        label, reason = (None, marks.why_no_mail) if marks.why_no_mail else labels.judge(marks)
        if reason:
            left_out[reason] += 1
        else:
            yield Record(f"{name}#{number}", label, raw)
    if left_out:
        counts = ", ".join(f"{count} {reason}" for reason, count in left_out.items())
        options.note(f"{name}: left out {counts}")
    labels.check(name)


class Mbox:
    """A `Mailbox` in one file. Listing it and fetching from it each take one pass."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._numbers: dict[str, int] = {}

    def version(self) -> str | None:
        return version_of([self._path])

    def entries(self) -> list[Entry]:
        return list({key: marks.entry(key) for key, marks in self.scan()}.values())

    def fetch(self, keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
        wanted = set(keys)
        for key, marks in self.scan() if wanted else ():
            if key in wanted:
                wanted.remove(key)
                yield key, marks.raw

    def source(self, key: str) -> str:
        return f"{self._path}#{self._numbers[key]}" if key in self._numbers else str(self._path)

    def scan(self) -> Iterator[tuple[str, Marks]]:
        """Each mail that is not deleted, with its key."""
        with open(self._path, "rb") as stream:
            for number, marks in enumerate(map(Marks, split(stream)), 1):
                if not marks.why_no_mail:
                    key = marks.key()
                    self._numbers[key] = number
                    yield key, marks


def split(stream: BinaryIO) -> Iterator[bytes]:
    """Every mail, without its `From ` line and the quoting of such lines in its body."""
    first = stream.read(_BLOCK_BYTES + _OVERLAP_BYTES).removeprefix(mime.BOM)
    line_end = _line_end(first)
    held = bytearray(b"\n" + _with_newlines(first, line_end))
    searched = 0
    while True:
        start = 0
        for begin, end in [found.span() for found in _SEPARATOR.finditer(held, searched)]:
            yield from _mail(held[start : begin + 1])
            start = end
        del held[:start]
        searched = max(len(held) - _OVERLAP_BYTES, 0)
        if not (block := stream.read(_BLOCK_BYTES)):
            break
        held += _with_newlines(block, line_end)
    yield from _mail(held)


def _line_end(start: bytes) -> bytes:
    """Archives from the classic Mac OS end their lines with a carriage return alone."""
    return b"\n" if b"\n" in start else b"\r"


def _with_newlines(data: bytes, line_end: bytes) -> bytes:
    return data if line_end == b"\n" else data.replace(line_end, b"\n")


def _mail(stored: bytearray) -> Iterator[bytes]:
    raw = bytes(stored)
    if raw.endswith((b"\n\n", b"\r\n\r\n")):
        raw = raw[:-1].removesuffix(b"\r")
    if raw and not raw.isspace():
        yield _QUOTED.sub(b"\n", raw, _MAX_QUOTED)
