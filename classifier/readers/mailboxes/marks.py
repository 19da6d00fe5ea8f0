"""The header fields in which mail programs keep their own notes about a mail in an mbox."""

import re
from hashlib import blake2b

from classifier.readers.mailboxes.account import Entry
from classifier.readers.parsing import mime

_FIELD = re.compile(
    rb"\n(X-(?:Mozilla-(?:Status2?|Keys)|Status|IMAP(?:base)?|UID|Keywords|Gmail-Labels|GM-THRID)"
    rb"|Status|Content-Length|Lines):(.*+(?:\n[ \t].*+)*+)",
    re.I,
)
_DATE = re.compile(rb"\nDate:(.{1,100})", re.I)
_HEX = re.compile(rb"[0-9a-fA-F]{1,8}")
# X-Status holds a few one-letter flags. Some servers write words there, such as "Delivered".
_LETTER_FLAGS = re.compile(rb"[ADFNORT ]{1,4}")
_LABEL = re.compile(r'\s*+(?:"([^"]*+)"|([^,]++))')
# Thunderbird's bits. Mail that is moved or deleted stays until the folder is compacted.
_READ_REPLIED_OR_MARKED, _EXPUNGED, _IMAP_DELETED = 0x0007, 0x0008, 0x00200000


class Marks:
    """The notes in one raw mail's header."""

    def __init__(self, raw: bytes) -> None:
        blank = mime.BLANK_LINE.search(raw, 0, mime.MAX_HEAD)
        self.raw = raw
        self._head = b"\n" + raw[: blank.start() if blank else mime.MAX_HEAD]
        fields = reversed(_FIELD.findall(self._head))
        self._values: dict[bytes, bytes] = {name.lower(): value.strip() for name, value in fields}

    @property
    def why_no_mail(self) -> str | None:
        """Why a mail program would not show this, or None if it would."""
        if b"x-imap" in self._values:
            return "of the server's own notes"
        deleted = (
            b"D" in self._letters(b"x-status")
            or self._bits(b"x-mozilla-status") & _EXPUNGED
            or self._bits(b"x-mozilla-status2") & _IMAP_DELETED
        )
        return "deleted" if deleted else None

    def gmail_labels(self) -> list[str] | None:
        """The labels of a mail from Google Takeout, or None for any other mail."""
        if b"x-gmail-labels" not in self._values and b"x-gm-thrid" not in self._values:
            return None
        field = mime.read(b"Labels: " + self._values.get(b"x-gmail-labels", b"") + b"\n\n")
        return [
            (quoted or bare).strip() for quoted, bare in _LABEL.findall(field.header(b"labels"))
        ]

    def key(self) -> str:
        """A hash of all but the notes, so that it outlasts new flags and compacting."""
        digest = blake2b(_FIELD.sub(b"", self._head), digest_size=12)
        digest.update(memoryview(self.raw)[len(self._head) :])
        return digest.hexdigest()

    def entry(self, key: str) -> Entry:
        """The mail's entry in its folder's listing."""
        seen = (
            self._bits(b"x-mozilla-status") & _READ_REPLIED_OR_MARKED
            or b"R" in self._letters(b"status")
            or set(b"AF") & set(self._letters(b"x-status"))
            or "Opened" in (self.gmail_labels() or ())
        )
        return Entry(key, bool(seen), self._date())

    def _date(self) -> int:
        field = _DATE.search(self._head)
        return (mime.timestamp(field[1].decode("latin-1")) or 0) if field else 0

    def _bits(self, name: bytes) -> int:
        found = _HEX.match(self._values.get(name, b""))
        return int(found[0], 16) if found else 0

    def _letters(self, name: bytes) -> bytes:
        value = self._values.get(name, b"")
        return value if _LETTER_FLAGS.fullmatch(value) else b""
