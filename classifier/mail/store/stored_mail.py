"""A mail as the store keeps it, and when two copies are the same mail."""

import hashlib
import heapq
import time
import zlib
from typing import NamedTuple

from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.readers.parsing import allowances, delivery, frozen, mime, structure
from classifier.readers.record import Record

# Of a picture or another attachment that is no text, the store keeps this many bytes.
_ATTACHMENT_START = 4096
# Attachments cut short in one mail. Each costs a copy of the body.
_MAX_ATTACHMENTS = 50
# In bytes, for all of a mail's text and HTML, and for the whole of what is stored.
_MAX_TEXT, _MAX_KEPT = 1_500_000, 2_000_000


class StoredMail(NamedTuple):
    """What is stored of a mail, beside its label."""

    identity: bytes
    #: When it was written, in seconds since 1970. The oldest mail is dropped first.
    sent: int
    #: The mail, compressed with zlib.
    packed: bytes


def to_stored(raw: bytes) -> StoredMail:
    """The mail as it is stored: all that is read of it, but only the start of other attachments."""
    original = delivery.original(raw)
    mail = delivery.to_learn(original)
    kept = mime.written(mail.fields) + b"\n" + _shortened_body(mail)
    return StoredMail(identity(original), _sent(mail), zlib.compress(kept[:_MAX_KEPT], 3))


def identity(mail: mime.Part) -> bytes:
    """A hash of Message-ID, From, Date, Subject and body, for a mail from `delivery.original`.

    It ignores line ends, trailing blanks, the `>` of mbox quoting, subject tags and other headers.
    Stores hold these hashes, so a change here is a change of the store's format.
    """
    mail = delivery.to_learn(mail)
    values = (mail.get(name)[: frozen.MAX_VALUE] for name in (b"message-id", b"from", b"date"))
    named = [b"".join(value.split()) for value in values]
    subject = delivery.untagged(frozen.header(mail, b"subject"))
    digest = hashlib.sha256(b"\n".join([*named, subject.encode(), b""]))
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


def _shortened_body(mail: mime.Part) -> bytes:
    body = mail.body
    if len(body) <= _ATTACHMENT_START:
        return body
    texts: list[bytes] = []
    others: list[bytes] = []
    for part in structure.walk(mail):
        if not part.type.startswith((b"multipart/", b"message/")):
            (texts if part.type.startswith(b"text/") else others).append(part.body)
    shares = allowances.fair_shares([len(text) for text in texts], _MAX_TEXT)
    limits = [*zip(texts, shares, strict=True), *((each, _ATTACHMENT_START) for each in others)]
    large = [(each, limit) for each, limit in limits if len(each) > limit]
    for each, limit in heapq.nlargest(_MAX_ATTACHMENTS, large, key=lambda pair: len(pair[0])):
        body = body.replace(each, each[:limit], 1)
    return body


def _sent(mail: mime.Part) -> int:
    now = int(time.time())
    sent = mime.timestamp(mail.header(b"date")[: frozen.MAX_VALUE])
    return now if sent is None else min(max(sent, 0), now)
