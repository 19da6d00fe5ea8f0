"""As much of CSS as it takes to tell whether text can be seen."""

import re
from functools import lru_cache

from attrs import frozen

#: What matters of some declarations: "gone", "flat", "tiny", "invisible", "ink" and "paper".
Style = dict[str, bool | str]

WHITE = "fff"
# Every rule is tried on every element. Newsletters have a few dozen that matter here.
_MAX_RULES = 100
# No style attribute, selector or block that a mail program writes is longer.
_MAX_LENGTH = 2000
# Nobody reads letters below this many pixels, or fainter than this.
_LEGIBLE_SIZE, _LEGIBLE_OPACITY = 2.5, 0.1
# Pixels to the left of the window, or above it.
_OFF_SCREEN = -500

_PIXELS = {"em": 16.0, "rem": 16.0, "%": 0.16, "pt": 1.33, "in": 96.0, "cm": 38.0, "mm": 3.8}
_PIXELS |= {"": 1.0, "px": 1.0, "pc": 16.0}
# Other units, such as `ex` and `vw`, are about this many pixels.
_OTHER_UNIT = 8.0
_NAMED = {"white": WHITE, "black": "000", "red": "f00", "blue": "00f", "yellow": "ff0"}
_NAMED |= {"green": "080", "gray": "888", "grey": "888", "navy": "008", "snow": WHITE}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_IMPORTANT = re.compile(r"!\s*+important")
_FONT_SIZE = re.compile(r"(?<!\S)(?:[\d.]++[a-z%]++|0\b)")
_NO_AREA = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_NO_PAINT = re.compile(r"\b(?:none|inherit|transparent)\b")
_NUMBER = re.compile(r"([+-]?(?:\d++\.?\d*+|\.\d++))([a-z%]*+)")
_HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})([0-9a-f]{2})?")
_NAME = re.compile(r"[.#]?[\w-]++")
_SIMPLE_SELECTOR = re.compile(r"[\w\s.#>*-]++")
_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")


@frozen
class Rule:
    """A style for the elements that have all of `names`, below ones that have all of `above`."""

    names: frozenset[str]
    above: frozenset[str]
    style: Style
    #: Whether it overrules the element's own style.
    important: bool


def rules(sheet: str) -> list[Rule]:
    """A style sheet's rules, weakest first. One that may not apply can show text, not hide it."""
    found: list[tuple[tuple[int, int], Rule]] = []
    opened: list[str] = []
    for piece in _BRACE.finditer(_COMMENT.sub("", sheet[: 50 * _MAX_LENGTH].lower())):
        text, brace = piece.groups()
        if brace == "{":
            opened.append(text.rpartition(";")[2][:_MAX_LENGTH])
        elif opened:
            selectors = opened.pop()
            if style(text) and not any("print" in condition for condition in opened):
                simple = filter(_SIMPLE_SELECTOR.fullmatch, selectors.split(","))
                found += [
                    _rule(each, text, bool(opened)) for each in simple if each.strip(" \t\r\n>")
                ]
    return [rule for _, rule in sorted(found[:_MAX_RULES], key=lambda pair: pair[0])]


def _rule(selector: str, text: str, conditional: bool) -> tuple[tuple[int, int], Rule]:
    declared = style(text)
    if conditional or ">" in selector:
        declared = {name: value for name, value in declared.items() if value is False}
    *above, last = selector.replace(">", " ").split()
    names = frozenset(_NAME.findall(last)), frozenset(_NAME.findall(" ".join(above)))
    return (selector.count("#"), selector.count(".")), Rule(*names, declared, "!" in text)


def style(declarations: str) -> Style:
    """What the declarations say about being seen. The caller must not change the result."""
    return _style(declarations[:_MAX_LENGTH])


@lru_cache(maxsize=2048)
def _style(declarations: str) -> Style:
    plain = _IMPORTANT.sub("", _COMMENT.sub("", declarations.lower()))
    pairs = (each.partition(":") for each in plain.split(";"))
    given = {_alias(name.strip()): value.strip() for name, _, value in pairs}
    found = _box(given)
    if "visibility" in given:
        found["invisible"] = given["visibility"] in ("hidden", "collapse")
    shorthand = _FONT_SIZE.search(given.get("font", ""))
    if size := given.get("font-size") or (shorthand and shorthand[0]):
        tiny = _pixels(size) < _LEGIBLE_SIZE
        if tiny or not re.search(r"\d(em|%)", size):  # A multiple of nothing is still nothing.
            found["tiny"] = tiny
    if "color" in given and given["color"] != "inherit":
        found["ink"] = colour(given["color"])
    for name in "background", "background-image":
        paper = colour(_NO_PAINT.sub("", given.get(name, "")))
        if paper not in ("", "transparent"):
            found["paper"] = paper
    return found


def _alias(name: str) -> str:
    """One name for the properties of which the last one given counts."""
    return {"background-color": "background", "overflow-y": "overflow", "clip-path": "clip"}.get(
        name, name
    )


@lru_cache(maxsize=1024)
def colour(value: str) -> str:
    """One spelling for all the colours that an eye takes for the same."""
    value = value.strip().lower()
    if found := _HEX.fullmatch(value):
        is_clear = found[2] and int(found[2], 16) < 255 * _LEGIBLE_OPACITY
        return "transparent" if is_clear else found[1][:: len(found[1]) // 3]
    shares = [float(n) / (100 if unit == "%" else 255) for n, unit in _NUMBER.findall(value)]
    if value.startswith("hsl") and len(shares) >= 3 and shares[2] > 0.95:
        return WHITE
    if value.startswith("rgb") and len(shares) >= 3:
        if shares[3:] and _opacity(_NUMBER.findall(value)[3]) < _LEGIBLE_OPACITY:
            return "transparent"
        return "".join(f"{round(min(max(share, 0), 1) * 255) // 16:x}" for share in shares[:3])
    return _NAMED.get(value, value)


def _box(given: dict[str, str]) -> Style:
    """Whether the element is "gone", or "flat": gone if it is a block, but not in a line."""
    small = {name: pixels for name, value in given.items() if (pixels := _pixels(value)) <= 1}
    placed = given.get("position") in ("absolute", "fixed", "relative")
    shifts = ["margin-left", "margin-top", *(["left", "top"] if placed else [])]
    opacity = _NUMBER.match(given.get("opacity", ""))
    clipped = given.get("overflow") == "hidden"
    flat = small.get("text-indent", 0) < _OFF_SCREEN or (
        clipped and not small.keys().isdisjoint(("height", "max-height", "width", "max-width"))
    )
    if (
        given.get("display") == "none"
        or (opacity and _opacity(opacity.groups()) < _LEGIBLE_OPACITY)
        or _NO_AREA.match(given.get("clip", ""))
        or any(small.get(name, 0) < _OFF_SCREEN for name in shifts)
        or (flat and "block" in given.get("display", ""))
    ):
        return {"gone": True}
    found: Style = {"flat": True} if flat else {}
    return found | {"gone": False} if "display" in given else found


def _opacity(number: tuple[str, ...]) -> float:
    digits, unit = number
    return float(digits) / (100 if unit == "%" else 1)


def _pixels(value: str) -> float:
    found = _NUMBER.match(value)
    return float(found[1]) * _PIXELS.get(found[2], _OTHER_UNIT) if found else float("inf")
