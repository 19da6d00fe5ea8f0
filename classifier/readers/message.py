"""One raw mail as an Email: who sent it, and what its reader sees."""

import re

from classifier.email import Email
from classifier.readers import charsets, delivery, html, mime

# The bytes of text and HTML read from one mail: a novel's worth. Attachments do not count.
MAX_TEXT = 1_000_000

_FIELD_NAME = re.compile(rb"([A-Za-z][\w.-]*+)[ \t]*:")
# Fields that programs write, and fields that a person may also type at the top of a letter.
_MACHINE_FIELDS = {b"received", b"return-path", b"delivered-to", b"message-id", b"mime-version"}
_TYPED_FIELDS = {b"from", b"to", b"cc", b"subject", b"date", b"reply-to", b"content-type"}


def recognises(head: bytes) -> bool:
    """Whether a file that starts with these bytes is one mail, and not a table or a letter."""
    mail = mime.read(head)
    if not mail.fields or not _FIELD_NAME.match(mail.fields[0][0] + b":"):
        return False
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
    for part in mime.walk(mail):
        if room <= 0:
            break
        found = _stray_text(part, part is mail)
        if name := part.file_name():
            names.append(name)
        if part.type.startswith(b"text/"):
            text = charsets.text(part.data(room), part.parameters.get(b"charset", b""))
            room -= len(part.body)
            found.append(pages.read(text) if part.type == b"text/html" else text.strip())
        texts += found
    lines = [mail.header(b"from"), subject, *filter(None, [*names, *texts, *pages.links])]
    return Email("\n".join(lines), f"{delivery.headers(mail)}\nSubject: {subject}")


def _stray_text(part: mime.Part, is_top: bool) -> list[str]:
    """The text in a part's header: a nested mail's sender and subject, and lines of no field."""
    found = [] if is_top else [part.header(n) for n in (b"from", b"subject") if n in part.values]
    if b"" in part.values:
        stray = b"\n".join([value for name, value in part.fields if not name])
        found.append(charsets.text(stray).strip())
    return found
