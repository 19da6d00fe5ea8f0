"""A mail as the store keeps it, and when two copies are the same mail."""

import hashlib
import time
import zlib
from itertools import islice
from typing import NamedTuple

from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.readers.parsing import delivery, mime
from classifier.readers.record import Record

# Of a picture or another attachment that is no text, the store keeps this many bytes.
_ATTACHMENT_START = 4096
# Attachments cut short in one mail. Each costs a copy of the body.
_MAX_ATTACHMENTS = 50
# Of the mail that then remains, it keeps this many bytes: twice what a classifier reads.
_MAX_KEPT = 2_000_000


class StoredMail(NamedTuple):
    """What is stored of a mail, beside its label."""

    identity: bytes
    #: When it was written, in seconds since 1970. The oldest mail is dropped first.
    sent: int
    #: The mail, compressed with zlib.
    packed: bytes


def to_stored(raw: bytes) -> StoredMail:
    """The mail as it is stored: all its headers and text, but only the start of attachments."""
    mail = delivery.original(raw)
    kept = b"".join([(name and name + b":") + value + b"\n" for name, value in mail.fields])
    kept += b"\n" + _without_attachments(mail)
    return StoredMail(identity(mail), _sent(mail), zlib.compress(kept[:_MAX_KEPT], 3))


def identity(mail: mime.Part) -> bytes:
    """A hash of Message-ID, From, Date, Subject and body, for a mail from `delivery.original`.

    It ignores line ends, trailing blanks, the `>` of mbox quoting, subject tags and other headers.
    Stores hold these hashes, so a change here is a change of the store's format.
    """
    named = [b"".join(mail.get(name).split()) for name in (b"message-id", b"from", b"date")]
    digest = hashlib.sha256(b"\n".join([*named, delivery.subject(mail).encode(), b""]))
    stray = [value for name, value in mail.fields if not name] if b"" in mail.values else []
    for text in filter(None, [b"\n".join(stray).strip(), mail.body.rstrip()]):
        digest.update(b"\n" + text.translate(None, b"\r>"))
    return digest.digest()


def raw_mail(record: Record) -> bytes:
    """The record as a mail. A text becomes a mail's body. Numbers raise."""
    if isinstance(record.body, bytes):
        return record.body
    if not isinstance(record.body, Email):
        raise IllegalArgumentException(f"{record.source}: this holds numbers; give mail or text")
    text = record.body.content.encode(errors="replace")
    has_header = text.lower().startswith((b"subject:", b"from:")) and b"\n" in text
    return text if has_header or not text else b"Content-Type: text/plain; charset=utf-8\n\n" + text


def _without_attachments(mail: mime.Part) -> bytes:
    body = mail.body
    readable = (b"text/", b"multipart/", b"message/")
    parts = (part for part in mime.walk(mail) if not part.type.startswith(readable))
    large = (part.body for part in parts if len(part.body) > _ATTACHMENT_START)
    for attachment in islice(large, _MAX_ATTACHMENTS):
        body = body.replace(attachment, attachment[:_ATTACHMENT_START], 1)
    return body


def _sent(mail: mime.Part) -> int:
    from email.utils import mktime_tz, parsedate_tz

    now = int(time.time())
    try:
        date = parsedate_tz(mail.header(b"date"))
        return min(max(mktime_tz(date), 0), now) if date else now
    except (ValueError, OverflowError, IndexError):
        return now
