"""Plain text that is folded for the way: `format=flowed` and calendars. Nothing here raises."""

import re

_FOLD = re.compile(rb"\r?\n[ \t]")
# The properties that a calendar program shows as text, or as a link.
_PROPERTY = re.compile(
    r"^(SUMMARY|DESCRIPTION|X-ALT-DESC|LOCATION|COMMENT|CONTACT|ORGANIZER|URL|CONFERENCE|ATTACH)"
    r'((?:;(?:[^:"\n]++|"[^"\n]*+")*+)?):(.*)',
    re.I | re.M,
)
_COMMON_NAME = re.compile(r';CN="?([^";]*+)', re.I)
_ESCAPE = re.compile(r"\\([nN,;\\])")


def unflowed(text: str, deletes_space: bool) -> str:
    """The text with each line that ends in a space joined to the next, as RFC 3676 has it.

    With `deletes_space` (DelSp=yes), that space was added for the way, perhaps within a word.
    """
    if " \n" not in text:
        return text
    pieces: list[str] = []
    # How deeply the line before was quoted, if it goes on in this one.
    flowing = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        goes_on = line.endswith(" ") and line[depth:].removeprefix(" ") not in ("", "-- ")
        piece = line[depth:].removeprefix(" ") if depth == flowing else f"\n{line}"
        pieces.append(piece[:-1] if goes_on and deletes_space else piece)
        flowing = depth if goes_on else None
    return "".join(pieces)


def unfolded(calendar: bytes) -> bytes:
    """An iCalendar file with a line for each property. A fold may lie inside a character."""
    return _FOLD.sub(b"", calendar)


def invitation(calendar: str) -> tuple[str, str]:
    """The text and the HTML that an unfolded calendar shows. Its times and IDs are left out."""
    texts: list[str] = []
    pages: list[str] = []
    for name, options, value in _PROPERTY.findall(calendar):
        if "base64" not in options.lower():
            shown = _ESCAPE.sub(lambda pair: "\n" if pair[1] in "nN" else pair[1], value.strip())
            texts += _COMMON_NAME.findall(options)
            (pages if name.upper() == "X-ALT-DESC" else texts).append(shown)
    is_calendar = texts or pages or "BEGIN:VEVENT" in calendar
    return "\n".join(texts) if is_calendar else calendar, " ".join(pages)
