"""As much of CSS as it takes to guess whether text can be seen. No text is dropped on a guess."""

import re
from functools import lru_cache

#: Property -> value, in lower case.
Declarations = dict[str, str]
#: What they mean for text: the flags "gone", "invisible", "tiny" and "inline" (it breaks no line),
#: and the colours "ink" and "paper".
Style = dict[str, bool | str]

WHITE, TRANSPARENT = "fff", "transparent"
# Nobody reads letters below this many pixels, or fainter than this.
_LEGIBLE_SIZE, _LEGIBLE_OPACITY = 2.5, 0.1
# Pixels to the left of the window, or above it.
_OFF_SCREEN = -500
# The pixels in a unit. Others, such as `ex` and `vw`, have about as many as `em`.
_PIXELS = {"": 1.0, "px": 1.0, "pt": 1.33, "%": 0.16, "em": 16.0}
# In characters. Only the end of a longer selector is read.
_MAX_SELECTOR = 100
_NAMED = {"white": WHITE, "snow": WHITE, "black": "000", "red": "f00", "blue": "00f"}
_SHIFTS = {"left", "top", "margin-left", "margin-top", "text-indent"}
_EXTENTS = {"height", "max-height", "width", "max-width"}
_CLIPS = {"clip", "clip-path", "transform"}
_GROUNDS = ("background-color", "background", "background-image")
_BOX = {"display", "opacity", "overflow", "overflow-y", *_SHIFTS, *_CLIPS}
_RELEVANT = {"all", "visibility", "font", "font-size", "color", *_BOX, *_EXTENTS, *_GROUNDS}

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_DECLARATION = re.compile(r"(?:^|;)\s*+([\w-]++)\s*+:\s*+([^;!]*+)")
_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{([^{}]*+)\}")
_CHILD = re.compile(r"\s*+([>+])\s*+")
_ANCESTORS = re.compile(r"^.*(?:\s|~(?!=))", re.S)
_LAST_NAME = re.compile(r"(?:[.#]|(?<![^>+]))[\w*-]++$")
_NUMBER = re.compile(r"([+-]?(?:\d++\.?\d*+|\.\d++))([a-z%]*+)")
_FONT_SIZE = re.compile(r"(?<!\S)(?:[\d.]++[a-z%]++|0\b)")
_HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")
_NO_AREA = re.compile(r"rect\((?:[01](?:px)?[ ,]*+){4}\)|inset\((?:50|100)%\)|scale\(0\)")


def declarations(text: str) -> Declarations:
    """The declarations of a style attribute or a rule. The last of a property counts."""
    pairs = _DECLARATION.findall(_COMMENT.sub("", text.lower()))
    return {name: value.rstrip() for name, value in pairs}


def rules(sheet: str) -> dict[str, Declarations]:
    """A style sheet's declarations, by the tag, `.class` or `#id` that ends each selector.

    A selector that ends otherwise, as `p:first-child` does, is kept less its ancestors.
    What is left out of a selector, and any `@media` around it, are taken to hold.
    """
    found: dict[str, Declarations] = {}
    for selectors, text in _RULE.findall(_COMMENT.sub("", sheet.lower())):
        given = declarations(text)
        relevant = {name: value for name, value in given.items() if name in _RELEVANT}
        for selector in selectors.split(",") if relevant else ():
            tail = _ANCESTORS.sub("", _CHILD.sub(r"\1", selector.strip()[-_MAX_SELECTOR:]))
            name = _LAST_NAME.search(tail)
            found.setdefault(name[0] if name else tail, {}).update(relevant)
    return found


def is_name(selector: str) -> bool:
    """Whether the selector is only a tag, a class or an id."""
    return bool(_LAST_NAME.fullmatch(selector))


def style(given: Declarations) -> Style:
    """What the declarations probably do to text."""
    found: Style = {"gone": True} if not _BOX.isdisjoint(given) and _is_gone(given) else {}
    if "display" in given:
        found["inline"] = given["display"] in ("none", "inline", "inline-block", "contents")
    if "visibility" in given:
        found["invisible"] = given["visibility"] in ("hidden", "collapse")
    shorthand = _FONT_SIZE.search(given.get("font", ""))
    if size := given.get("font-size") or (shorthand and shorthand[0]):
        found["tiny"] = _pixels(size) < _LEGIBLE_SIZE
    if ink := given.get("color"):
        found["ink"] = colour(ink)
    for name in _GROUNDS:
        if given.get(name, "none") not in ("none", TRANSPARENT, ""):
            found["paper"] = colour(given[name])
    return found


def colour(value: str) -> str:
    """One spelling for the colours that an eye takes for the same."""
    return _colour(value[:40])


@lru_cache(maxsize=1024)
def _colour(value: str) -> str:
    value = value.strip().lower()
    if found := _HEX.fullmatch(value):
        return found[1][:: len(found[1]) // 3]
    numbers = _NUMBER.findall(value)
    if not value.startswith("rgb") or len(numbers) < 3:
        return _NAMED.get(value, value)
    if numbers[3:] and _share(*numbers[3]) < _LEGIBLE_OPACITY:
        return TRANSPARENT
    shares = (_share(digits, unit, 255) for digits, unit in numbers[:3])
    return "".join(f"{round(min(max(share, 0), 1) * 255) // 16:x}" for share in shares)


def _is_gone(given: Declarations) -> bool:
    """Whether the element is switched off, see-through, off the screen or clipped to nothing."""
    opacity = _NUMBER.match(given.get("opacity", ""))
    is_clipped = "hidden" in (given.get("overflow"), given.get("overflow-y"))
    return (
        given.get("display") == "none"
        or bool(opacity and _share(opacity[1], opacity[2]) < _LEGIBLE_OPACITY)
        or any(_pixels(given[name]) < _OFF_SCREEN for name in given.keys() & _SHIFTS)
        or (is_clipped and any(_pixels(given[name]) <= 1 for name in given.keys() & _EXTENTS))
        or any(_NO_AREA.match(given[name]) for name in given.keys() & _CLIPS)
    )


def _share(digits: str, unit: str, whole: int = 1) -> float:
    return float(digits) / (100 if unit == "%" else whole)


def _pixels(value: str) -> float:
    found = _NUMBER.match(value)
    return float(found[1]) * _PIXELS.get(found[2], _PIXELS["em"]) if found else float("inf")
