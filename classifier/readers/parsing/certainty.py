"""Which texts of an HTML page are hidden beyond doubt, so that they may be dropped.

CSS has countless ways to show text again. So this lists the few cases that are safe, and whatever
it does not know counts as visible. A style sheet never makes it certain: mail programs ignore some.
"""

import re
from collections.abc import Collection
from itertools import islice

from selectolax.lexbor import LexborNode

from classifier.readers.parsing import css
from classifier.readers.parsing.markup import Attributes, Element

# With one of these, a page may show an element's text elsewhere, or change after it is parsed.
_UNPREDICTABLE = re.compile(r"<(?:\?xml|link|math|script|select|svg)|\bon[a-z]++\s*+=", re.I)
_SHEET_MAY_SHOW = re.compile(r"display|opacity|all\s*+[:/]|animation|@import|\\", re.I)
# Declarations without anything that takes a real CSS parser: escapes, comments or nesting.
_PLAIN_STYLE = re.compile(
    r"""(?:[\w\s:;#.,%!-]++|'[\w -]*+'|"[\w -]*+"|rgba?\([\d ,.%]*+\))*+""", re.A
)

_SWITCHES = {("display", "none"), ("opacity", "0")}
_SHRINKERS = {("visibility", "hidden"), *(("font-size", f"0{unit}") for unit in ("", "px", "pt"))}
_WHITES = {"white", "#fff", "#ffffff"}
_WHITE_INKS = {("color", ink) for ink in (*_WHITES, "transparent")}
# These may undo what another property of the same element does.
_OVERRIDING = re.compile(r"all|font|display|.*animation.*")
# Where a page has only these, white text lies on white.
_PAINTLESS = {"color", "font-family", "font-size", "font-style", "font-weight", "text-align"}
_PAINTED = re.compile(r"<(?:button|dialog|mark|marquee|meter|progress)|color-scheme", re.I)

# Elements that set no size or colour of their own, and others that may be trusted to hide.
_NEUTRAL = {"b", "br", "em", "font", "i", "span", "strong", "u", "-comment"}
_HOLDERS = {"a", "center", "div", "p", "table", "td", "tr", *_NEUTRAL}


def surely_hidden(
    suspects: list[LexborNode], elements: list[Element], source: str, sheet: str, is_exact: bool
) -> list[LexborNode]:
    """The `suspects` in which no browser shows any text.

    `elements` are all those of the page. Where the tree may differ from a browser's, only an
    element that is switched off and holds nothing but text is sure.
    """
    holders = [node for node in suspects if node.tag in _HOLDERS]
    # Nothing inside can undo a switch. A child can undo a size or a colour, and so can any rule.
    found = [x for x in holders if _is_switched_off(x.attributes) and (is_exact or _is_leaf(x))]
    if is_exact and not sheet:
        is_blank = all(_paints_nothing(given) for _, _, given in elements if given)
        is_blank = is_blank and not _PAINTED.search(source)
        found += [node for node in holders if _is_faint(node, is_blank) and _holds_no_style(node)]
    if found and (_SHEET_MAY_SHOW.search(sheet) or _UNPREDICTABLE.search(source)):
        return []
    return found


def _is_leaf(node: LexborNode) -> bool:
    return all(child.is_text_node for child in node.iter(include_text=True))


def _holds_no_style(node: LexborNode) -> bool:
    inside = islice(node.traverse(), 1, None)
    return all(each.tag in _NEUTRAL and not each.attributes for each in inside)


def _is_switched_off(given: Attributes) -> bool:
    if "style" in given:
        return _declares(given, _SWITCHES)
    return "hidden" in given and given["hidden"] in (None, "", "hidden")


def _is_faint(node: LexborNode, is_blank: bool) -> bool:
    """Whether the element's text has no size, is invisible, or is white on a blank page."""
    given = node.attributes
    if "style" in given:
        return _declares(given, _SHRINKERS) or (is_blank and _declares(given, _WHITE_INKS))
    return is_blank and node.tag == "font" and (given.get("color") or "").lower() in _WHITES


def _paints_nothing(given: Attributes) -> bool:
    """Whether the element neither paints a ground nor moves text onto something else."""
    declared = _plain_declarations(given)
    is_white = (given.get("bgcolor") or "white").lower() in _WHITES and "background" not in given
    return is_white and declared is not None and declared.keys() <= _PAINTLESS


def _declares(given: Attributes, wanted: Collection[tuple[str, str]]) -> bool:
    """Whether the element has one of the declarations, and nothing that could override it."""
    declared = _plain_declarations(given) or {}
    others = [name for name, value in declared.items() if (name, value) not in wanted]
    return len(others) < len(declared) and not any(map(_OVERRIDING.fullmatch, others))


def _plain_declarations(given: Attributes) -> css.Declarations | None:
    """Those of the element's `style`, or None if a browser might read it otherwise than we do."""
    written = given.get("style") or ""
    declared = css.declarations(written)
    has_no_repeats = written.count(":") == len(declared)
    is_ordinary = written.count("!") == len(re.findall(r"!important *+(?:;|$)", written))
    return declared if has_no_repeats and is_ordinary and _PLAIN_STYLE.fullmatch(written) else None
