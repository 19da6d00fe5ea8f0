"""A text that someone typed or pasted, which may be a mail with its headers."""

import re

from classifier.core.email import Email
from classifier.readers import message

# In bytes: more than the header of any real mail.
_MAX_HEAD = 65_536

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
# Fields that only programs write, so that the text is a mail's source and not typed.
_MACHINE_FIELD = re.compile(r"^(?:received|return-path|message-id|mime-version):", re.I | re.M)
# A field with a well-known name, and the indented lines that continue it.
_KNOWN_FIELD = re.compile(
    r"^(?:from|sender|to|cc|bcc|subject|date|sent|received|references|importance"
    r"|(?:x|content|list|mime|message|reply|in-reply|return|delivered|dkim|user)-[\w-]+)"
    r"[ \t]*:.*(?:\n[ \t].*)*",
    re.I | re.M,
)


def as_email(text: str) -> Email:
    """The mail that the text is the source of, or else the text as it stands."""
    text = text.replace("\r\n", "\n")  # A browser sends every line end as CR LF.
    raw = _with_blank_line(text.strip()).encode(errors="replace")
    return message.parse(raw) if message.recognises(raw[:_MAX_HEAD]) else Email(text)


def _with_blank_line(text: str) -> str:
    """The text with a blank line after the last well-known field of its header.

    People leave that line out, and `URGENT: claim your prize` would then pass for a field.
    """
    head, *body = _BLANK_LINE.split(text, maxsplit=1)
    ends = [field.end() for field in _KNOWN_FIELD.finditer(head, 0, _MAX_HEAD)]
    if not ends or ends[-1] == len(head) or (body and _MACHINE_FIELD.search(head)):
        return text
    return f"{text[: ends[-1]]}\n{text[ends[-1] :]}"
