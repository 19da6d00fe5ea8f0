"""Outlook's `.msg` file, which keeps a mail as separate properties, put together again as MIME."""

import re
from base64 import encodebytes
from collections.abc import Iterator
from typing import TYPE_CHECKING

from classifier import extras

if TYPE_CHECKING:
    from oxmsg import Message

# A compound file, as Word's and Excel's older formats are too.
_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# The properties PidTagTransportMessageHeaders, PidTagDisplayTo and PidTagInternetMessageId.
_HEADERS, _RECIPIENTS, _MESSAGE_ID = 0x007D, 0x0E04, 0x1035
_FIELD = re.compile(r"^([!-9;-~]+):.*(?:\n[ \t].*)*", re.M)
# Fixed, so that the same file is always the same mail. No line of base64 can hold it.
_BOUNDARY = "=_outlook"


def recognises(head: bytes) -> bool:
    """Whether a file that starts with these bytes may be a `.msg`."""
    return head.startswith(_MAGIC)


def mail(data: bytes) -> bytes:
    """The raw mail. Raises ValueError if the file is damaged, or the extra is not installed."""
    extras.require("outlook", "reading Outlook's .msg files")
    from oxmsg import Message

    try:
        message = Message.load(data)
        parts = "".join(f"--{_BOUNDARY}\n{part}" for part in _parts(message))
        header = "".join(f"{field}\n" for field in _fields(message))
    except Exception as error:  # The library lets out whatever a damaged file causes.
        raise ValueError("this is not an Outlook message, or it is damaged") from error
    kind = f'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="{_BOUNDARY}"\n'
    return f"{header}{kind}\n{parts}--{_BOUNDARY}--\n".encode(errors="replace")


def _fields(message: "Message") -> Iterator[str]:
    """The fields that the mail arrived with, and Outlook's own properties for any it lacks."""
    from email.utils import format_datetime

    text = message.properties.str_prop_value
    present = set()
    for field in _FIELD.finditer((text(_HEADERS) or "").replace("\r\n", "\n")):
        present.add(name := field[1].lower())
        if not name.startswith(("content-", "mime-")):  # These describe a body that is gone.
            yield field[0]
    own = {
        "From": message.sender,
        "To": text(_RECIPIENTS),
        "Subject": message.subject,
        "Date": format_datetime(message.sent_date) if message.sent_date else None,
        "Message-ID": text(_MESSAGE_ID),
    }
    for name, value in own.items():
        if value and name.lower() not in present:
            yield f"{name}: {_one_line(value)}"


def _parts(message: "Message") -> Iterator[str]:
    html = message.html_body
    body = (html or message.body or "").rstrip("\0").encode(errors="replace")
    yield _part(f"Content-Type: text/{'html' if html else 'plain'}; charset=utf-8", body)
    for attachment in message.attachments:
        name = re.sub(r'["\\]', "", _one_line(attachment.file_name or ""))
        kind = f"Content-Type: {_one_line(attachment.mime_type or '')}"
        disposition = f'Content-Disposition: attachment; filename="{name}"'
        yield _part(f"{kind}\n{disposition}", attachment.file_bytes or b"")


def _part(fields: str, data: bytes) -> str:
    return f"{fields}\nContent-Transfer-Encoding: base64\n\n{encodebytes(data).decode()}"


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
