"""One raw mail as an Email: who sent it, and what its reader sees."""

import re

from classifier.core.email import Email
from classifier.readers.parsing import delivery, headers, mime
from classifier.readers.parsing.content import Content

_FIELD_NAME = re.compile(rb"^[A-Za-z][\w.-]*+$", re.M)
# Fields that programs write, and fields that a person may also type at the top of a letter.
_MACHINE_FIELDS = {b"received", b"return-path", b"delivered-to", b"message-id", b"mime-version"}
_TYPED_FIELDS = {b"from", b"to", b"cc", b"subject", b"date", b"reply-to", b"content-type"}


def recognises(head: bytes, expected: bool = False) -> bool:
    """Whether a file that starts with these bytes is one mail, and not a table or a letter.

    Where mail is `expected`, one field is enough.
    """
    mail = mime.read(head)
    if not mail.fields or not _FIELD_NAME.match(mail.fields[0][0]):
        return False
    if expected:
        return True
    named = _FIELD_NAME.findall(b"\n".join([name for name, _ in mail.fields]))
    if 2 * len(named) <= len(mail.fields):
        return False
    if mail.values.keys() & _MACHINE_FIELDS:
        return len(named) > 1
    return len(mail.values.keys() & _TYPED_FIELDS) > 1


def parse(raw: bytes) -> Email:
    """The mail's sender and subject, a line each, and then all else that its reader can see.

    Its headers lack dates and whatever was added after delivery. Never raises.
    """
    return as_email(delivery.original(raw))


def as_email(mail: mime.Part) -> Email:
    """`parse`, for a mail that `delivery.original` has read."""
    content = Content(mail)
    return Email(content.text(), f"{headers.evidence(mail)}\nSubject: {content.subject}")
