"""Users' text, made safe to show on one line."""


def visible(text: str) -> str:
    """The text with escapes for line breaks, and for whatever else a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def excerpt(text: str, length: int = 70) -> str:
    """The start of a text, on one line."""
    start = " ".join(text[: 10 * length].split())
    return visible(start if len(start) <= length else start[: length - 3] + "...")
