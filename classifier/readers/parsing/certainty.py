"""Which texts of an HTML page are hidden beyond doubt, so that they may be dropped.

CSS has countless ways to show text again. So this lists the few cases that are safe, and whatever
it does not know counts as visible. A style sheet never makes it certain: mail programs ignore some.
"""

import re
from collections.abc import Collection, Iterator

from classifier.readers.parsing.tags import Tag

# A page with one of these is parsed by other rules, or can be changed after it is parsed.
_UNPREDICTABLE = {"link", "script", "select", "template"}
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
_PAINTED = {"button", "dialog", "mark", "marquee", "meter", "progress"}

# No start tag of these ends an open element, except that a block ends a paragraph.
_INLINE = {"b", "em", "font", "i", "span", "strong", "u"}
_BLOCKS = {"div", "p"}
_EMPTY = {"", "br", "img"}
# A browser opens these again inside the next block, if they were left open.
_FORMATTING = {"a", "big", "code", "nobr", "s", "small", "strike", "tt", *_INLINE} - {"span"}


def surely_hidden(tags: list[Tag], sheet: str) -> Iterator[int]:
    """The numbers of the texts that no browser shows. Text number 1 follows the first tag."""
    distinct = set(tags)
    if _SHEET_MAY_SHOW.search(sheet) or any(map(_is_unpredictable, distinct)):
        return
    # Nothing inside can undo a switch. A child can undo a size or a colour, and so can any rule.
    holders = [tag for tag in distinct if tag.style and tag.name in _INLINE | _BLOCKS]
    switched = set(filter(_is_switched_off, holders))
    is_blank = all(map(_paints_nothing, distinct))
    faint = {tag for tag in holders if not sheet and _is_faint(tag, is_blank)}
    inside: list[str] = []
    is_off = was_formatted = False
    for number, tag in enumerate(tags if switched or faint else [], 1):
        if inside and tag.name == f"/{inside[-1]}":
            inside.pop()
        elif inside and _stays_hidden(tag, inside[0], is_off):
            inside += [] if tag.name in _EMPTY else [tag.name]
        else:
            is_off = tag in switched
            is_faint = tag in faint and (tag.name in _INLINE or not was_formatted)
            inside = [tag.name] if is_off or is_faint else []
        was_formatted = was_formatted or tag.name in _FORMATTING
        if inside:
            yield number


def _stays_hidden(tag: Tag, holder: str, is_off: bool) -> bool:
    """Whether text after the tag is still within the element that hides, and hidden by it."""
    if tag.name in _BLOCKS:
        return is_off and holder == "div"
    return tag.name in _EMPTY or (tag.name in _INLINE and (is_off or not tag.attributes))


def _is_unpredictable(tag: Tag) -> bool:
    return tag.name in _UNPREDICTABLE or any(name.startswith("on") for name in tag.attributes)


def _is_plain(tag: Tag) -> bool:
    """Whether a browser reads the element's style as `css.declarations` does."""
    written = tag.attributes.get("style", "")
    has_no_repeats = written.count(":") == len(tag.declarations)
    is_ordinary = written.count("!") == len(re.findall(r"!important *+(?:;|$)", written))
    return has_no_repeats and is_ordinary and bool(_PLAIN_STYLE.fullmatch(written))


def _declares(tag: Tag, wanted: Collection[tuple[str, str]]) -> bool:
    """Whether the element has one of the declarations, and nothing that could override it."""
    others = (name for name, value in tag.declarations.items() if (name, value) not in wanted)
    is_given = any(pair in wanted for pair in tag.declarations.items())
    return is_given and _is_plain(tag) and not any(map(_OVERRIDING.fullmatch, others))


def _is_switched_off(tag: Tag) -> bool:
    if "style" in tag.attributes:
        return _declares(tag, _SWITCHES)
    return tag.attributes.get("hidden") in ("", "hidden")


def _is_faint(tag: Tag, is_blank: bool) -> bool:
    """Whether the element's text has no size, is invisible, or is white on a blank page."""
    if "style" in tag.attributes:
        return _declares(tag, _SHRINKERS) or (is_blank and _declares(tag, _WHITE_INKS))
    return is_blank and tag.name == "font" and tag.attributes.get("color", "").lower() in _WHITES


def _paints_nothing(tag: Tag) -> bool:
    """Whether the element neither paints a ground nor moves text onto something else."""
    given = tag.attributes
    return (
        tag.name not in _PAINTED
        and given.get("bgcolor", "white").lower() in _WHITES
        and "background" not in given
        and given.get("name", "").lower() != "color-scheme"
        and tag.declarations.keys() <= _PAINTLESS
        and ("style" not in given or _is_plain(tag))
    )
