"""One raw mail as an Email: who sent it, and what its reader sees."""

import re

from classifier.core.email import Email
from classifier.readers.parsing import charsets, delivery, headers, html, mime

# The bytes of text and HTML read from one mail: a novel's worth.
MAX_TEXT = 1_000_000

_META_CHARSET = re.compile(rb"<meta[^<>]*charset=[\"']?([\w-]+)", re.I)
_FIELD_NAME = re.compile(rb"([A-Za-z][\w.-]*+)[ \t]*:")
# Fields that programs write, and fields that a person may also type at the top of a letter.
_MACHINE_FIELDS = {b"received", b"return-path", b"delivered-to", b"message-id", b"mime-version"}
_TYPED_FIELDS = {b"from", b"to", b"cc", b"subject", b"date", b"reply-to", b"content-type"}


def recognises(head: bytes, expected: bool = False) -> bool:
    """Whether a file that starts with these bytes is one mail, and not a table or a letter.

    Where mail is `expected`, one field is enough.
    """
    mail = mime.read(head)
    if not mail.fields or not _FIELD_NAME.match(mail.fields[0][0] + b":"):
        return False
    if expected:
        return True
    named = [name for name, _ in mail.fields if _FIELD_NAME.match(name + b":")]
    if 2 * len(named) <= len(mail.fields):
        return False
    if mail.values.keys() & _MACHINE_FIELDS:
        return len(named) > 1
    return len(mail.values.keys() & _TYPED_FIELDS) > 1


def parse(raw: bytes) -> Email:
    """The mail's sender, subject, attachment names, visible text and link targets, a line each.

    Its headers lack dates and whatever was added after delivery. Never raises.
    """
    return as_email(delivery.original(raw))


def as_email(mail: mime.Part) -> Email:
    """`parse`, for a mail that `delivery.original` has read."""
    subject = delivery.subject(mail)
    names, texts = [], []
    pages = html.Pages()
    room = MAX_TEXT
    # Attached text comes last, so that it cannot crowd out what the reader sees first.
    for part in sorted(mime.walk(mail), key=mime.Part.is_attached):
        names.append(part.file_name())
        if room > 0:
            texts += _stray_text(part, part is mail)
        if room > 0 and part.type.startswith(b"text/"):
            texts.append(_text(part, room, pages))
            room -= len(part.body)
    lines = [mail.header(b"from"), subject, *filter(None, [*names, *texts, *pages.links])]
    return Email("\n".join(lines), f"{headers.evidence(mail)}\nSubject: {subject}")


def _text(part: mime.Part, room: int, pages: html.Pages) -> str:
    data, charset = part.data(room), part.parameters.get(b"charset", b"")
    if part.type != b"text/html":
        return charsets.text(data, charset).strip()
    if not charset and (meta := _META_CHARSET.search(data, 0, 2000)):
        charset = meta[1]
    return pages.read(charsets.text(data, charset))


def _stray_text(part: mime.Part, is_top: bool) -> list[str]:
    """The text in a part's header: a nested mail's sender and subject, and lines of no field."""
    found = [] if is_top else [part.header(n) for n in (b"from", b"subject") if n in part.values]
    if b"" in part.values:
        stray = b"\n".join([value for name, value in part.fields if not name])
        found.append(charsets.text(stray).strip())
    return found
