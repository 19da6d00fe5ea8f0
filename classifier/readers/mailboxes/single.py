"""A file that holds one mail, however a mail program has wrapped it."""

import re
from collections.abc import Callable

from classifier.errors import IllegalArgumentException
from classifier.readers.mailboxes import compression, emlx, outlook

#: How the names of such files end.
SUFFIXES = (".eml", ".emlx", ".msg")
# The largest mail that any big provider takes, Microsoft 365. No more than this is unpacked.
MAX_MAIL_BYTES = 150_000_000
# Enough of a file's start to tell whether it is a mail.
SNIFF_BYTES = 8192
_CONTROL = rb"\x00-\x08\x0e-\x1a\x1c-\x1f"
_BINARY = re.compile(rb"[%s]" % _CONTROL)
_FIELD = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:>?From |[A-Za-z][\w.-]*+[ \t]*+:)[^%s]{2}" % _CONTROL
)
_USUAL_FIELD = re.compile(rb"^(?:from|subject|received|message-id):", re.I | re.M)


def is_wrapped(head: bytes) -> bool:
    """Whether a file that starts with these bytes needs `unwrap` before it is a mail."""
    return compression.recognises(head) or emlx.recognises(head) or outlook.recognises(head)


def unwrap(data: bytes, name: str) -> bytes:
    """The raw mail in a file that may be compressed, Apple Mail's or Outlook's.

    Raises IllegalArgumentException, with the name, if it is damaged or holds neither mail nor text.
    """
    try:
        raw = compression.unpack(data, MAX_MAIL_BYTES + 1) if compression.recognises(data) else data
        raw = outlook.mail(raw) if outlook.recognises(raw) else raw
    except ValueError as error:
        raise IllegalArgumentException(f"{name}: {error}") from error
    check_size(raw, name)
    raw = emlx.mail(raw) if emlx.recognises(raw) else raw
    if not _FIELD.match(raw) and _BINARY.search(raw, 0, SNIFF_BYTES):
        raise IllegalArgumentException(f"{name}: this is not a mail")
    return raw


def from_mailbox(data: bytes, name: str, note: Callable[[str], None]) -> bytes | None:
    """`unwrap` for a file in a mailbox. What is no mail gets a note, and gives None.

    One stray file should not keep the rest of a mailbox from being read.
    """
    try:
        raw = unwrap(data, name)
    except IllegalArgumentException as error:
        note(f"{error}; left it out")
        return None
    if _FIELD.match(raw) or _USUAL_FIELD.search(raw, 0, SNIFF_BYTES):
        return raw
    note(f"{name}: this is not a mail; left it out")
    return None


def check_size(data: bytes, name: str) -> None:
    """Raise IllegalArgumentException if there are more bytes than any mail has."""
    if len(data) > MAX_MAIL_BYTES:
        raise IllegalArgumentException(
            f"{name}: this holds over {MAX_MAIL_BYTES // 10**6} MB, which is too much for one mail"
        )
