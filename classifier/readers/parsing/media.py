"""Which kind of text a part holds. A file opens by its name or its bytes, whatever its type."""

import re

PLAIN, HTML, CALENDAR, MAIL = b"text/plain", b"text/html", b"text/calendar", b"message/rfc822"

_BY_TYPE = {
    **dict.fromkeys([b"application/xhtml+xml", b"image/svg+xml", b"text/x-amp-html"], HTML),
    **dict.fromkeys([b"application/ics", b"text/x-vcalendar"], CALENDAR),
}
_BY_SUFFIX = {
    **dict.fromkeys(["htm", "html", "shtm", "shtml", "xht", "xhtml", "svg"], HTML),
    **dict.fromkeys(["ics", "ical", "vcs"], CALENDAR),
    **dict.fromkeys(["eml", "mht", "mhtml"], MAIL),
    "txt": PLAIN,
}
_OPENING = rb"(?:\xef\xbb\xbf)?\s*+"
_BY_START = {
    HTML: rb"(?:<\?xml[^>]*+>\s*+)?<(?:!doctype (?:html|svg)|(?:html|head|body|svg|div|p)[\s>])",
    CALENDAR: rb"begin:vcalendar",
    MAIL: rb"(?:received|return-path|delivered-to|from|mime-version|message-id|subject):",
}
# A PDF, or a file with an early zero byte that is not UTF-16: no text, whatever its name.
_BINARY = re.compile(rb"%PDF-|(?!\xff\xfe|\xfe\xff)[^\0]{0,100}+\0")


def read_as(declared: bytes, file_name: str, start: bytes) -> bytes:
    """The type to read a part as, given its declared type, its name and its first bytes."""
    declared = _BY_TYPE.get(declared, declared)
    if declared in (HTML, CALENDAR, MAIL):
        return declared
    by_suffix = _BY_SUFFIX.get(file_name.rpartition(".")[2].lower().strip())
    if by_suffix == HTML or (by_suffix and not _BINARY.match(start)):
        return by_suffix
    if declared.startswith((b"text/", b"message/")):
        return declared
    matching = (
        kind for kind, shape in _BY_START.items() if re.match(_OPENING + shape, start, re.I)
    )
    return next(matching, declared)
