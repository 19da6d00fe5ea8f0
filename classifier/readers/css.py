"""As much of CSS as it takes to tell whether text can be seen."""

import re
from functools import lru_cache

from attrs import frozen

#: What matters of some declarations: "gone", "tiny", "invisible", "ink" and "paper".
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

_PIXELS = {"em": 16.0, "rem": 16.0, "%": 0.16, "pt": 1.33, "in": 96.0, "cm": 38.0, "vw": 8.0}
_NAMED = {"white": WHITE, "black": "000", "red": "f00", "blue": "00f", "yellow": "ff0"}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|!\s*+important", re.S)
_NUMBER = re.compile(r"([+-]?(?:\d++\.?\d*+|\.\d++))([a-z%]*+)")
_HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})\b")
_NAME = re.compile(r"[.#]?[\w-]++")
_SIMPLE_SELECTOR = re.compile(r"[\w\s.#>*-]++")
_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")


@frozen
class Rule:
    """A style for the elements that have all of `names`, below ones that have all of `above`."""

    names: frozenset[str]
    above: frozenset[str]
    style: Style


def rules(sheet: str) -> list[Rule]:
    """A style sheet's rules, weakest first, less those that hold only sometimes (`@media`)."""
    found: list[tuple[tuple[int, int], Rule]] = []
    opened: list[str] = []
    for piece in _BRACE.finditer(_COMMENT.sub("", sheet[: 50 * _MAX_LENGTH].lower())):
        text, brace = piece.groups()
        if brace == "{":
            opened.append(text.rpartition(";")[2][:_MAX_LENGTH])
        elif opened:
            selectors = opened.pop()
            if not opened and (declared := style(text)):
                simple = filter(_SIMPLE_SELECTOR.fullmatch, selectors.split(","))
                found += [_rule(each, declared) for each in simple if each.strip(" \t\r\n>")]
    return [rule for _, rule in sorted(found[:_MAX_RULES], key=lambda pair: pair[0])]


def _rule(selector: str, declared: Style) -> tuple[tuple[int, int], Rule]:
    *above, last = selector.replace(">", " ").split()
    names = frozenset(_NAME.findall(last)), frozenset(_NAME.findall(" ".join(above)))
    return (selector.count("#"), selector.count(".")), Rule(*names, declared)


def style(declarations: str) -> Style:
    """What the declarations say about being seen. The caller must not change the result."""
    return _style(declarations[:_MAX_LENGTH])


@lru_cache(maxsize=2048)
def _style(declarations: str) -> Style:
    pairs = (each.partition(":") for each in _COMMENT.sub("", declarations.lower()).split(";"))
    given = {name.strip(): value.strip() for name, _, value in pairs}
    found: Style = {}
    if _is_gone(given):
        found["gone"] = True
    elif "display" in given:
        found["gone"] = False
    if "visibility" in given:
        found["invisible"] = given["visibility"] in ("hidden", "collapse")
    if size := given.get("font-size") or given.get("font"):
        found["tiny"] = _pixels(size) < _LEGIBLE_SIZE
    if "color" in given and given["color"] != "inherit":
        found["ink"] = colour(given["color"])
    paper = given.get("background-image") or given.get("background-color", given.get("background"))
    if paper and paper not in ("none", "inherit") and colour(paper) != "transparent":
        found["paper"] = colour(paper)
    return found


@lru_cache(maxsize=1024)
def colour(value: str) -> str:
    """One spelling for all the colours that an eye takes for the same."""
    value = value.strip().lower()
    if found := _HEX.fullmatch(value):
        return found[1][:: len(found[1]) // 3]
    numbers = [float(number) for number, _ in _NUMBER.findall(value)]
    if value.startswith("rgb") and len(numbers) >= 3:
        if numbers[3:] and numbers[3] < _LEGIBLE_OPACITY:
            return "transparent"
        return "".join(f"{int(min(max(number, 0), 255)) // 16:x}" for number in numbers[:3])
    return _NAMED.get(value, value)


def _is_gone(given: dict[str, str]) -> bool:
    small = {name: pixels for name, value in given.items() if (pixels := _pixels(value)) <= 1}
    clipped = given.get("overflow") == "hidden"
    shifts = ("left", "top", "text-indent", "margin-left", "margin-top")
    return (
        given.get("display") == "none"
        or small.get("opacity", 1) < _LEGIBLE_OPACITY
        or (clipped and not small.keys().isdisjoint(("height", "max-height", "width", "max-width")))
        or any(small.get(name, 0) < _OFF_SCREEN for name in shifts)
    )


def _pixels(value: str) -> float:
    found = _NUMBER.match(value)
    return float(found[1]) * _PIXELS.get(found[2], 1.0) if found else float("inf")
