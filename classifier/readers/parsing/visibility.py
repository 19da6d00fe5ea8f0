"""Which texts of an HTML page are probably hidden. `certainty` says which of them surely are."""

from collections.abc import Collection, Mapping

from classifier.readers.parsing import css
from classifier.readers.parsing.tags import Tag

Rules = Mapping[str, css.Declarations]

# These end an open element of their own kind.
_SIBLINGS = {"a", "dd", "dt", "li", "option", "p", "td", "th", "tr"}
# An end tag closes at most this many elements that were left open, which bounds the time.
_MAX_UNCLOSED = 20
_PAGE: css.Style = {"ink": "000", "paper": css.WHITE}


def declarations(tag: Tag, rules: Rules) -> css.Declarations:
    """What the rules and its own `style` attribute say of an element."""
    classes = [f".{each}" for each in tag.attributes.get("class", "").lower().split()]
    found: css.Declarations = {}
    for key in "*", tag.name, *classes, f"#{tag.attributes.get('id', '').lower()}":
        found.update(rules.get(key, ()))
    return found | tag.declarations


def suspect_styles(distinct: Collection[Tag], rules: Rules) -> dict[Tag, css.Style]:
    """The tags' styles, or none if none of them can hide text. That is so on most pages."""
    styles = {tag: tag.style for tag in distinct if tag.style}
    for tag in distinct if rules else ():
        if tag.ended_by and (given := declarations(tag, rules)):
            styles[tag] = tag.style | css.style(given)
    said = {item for style in (_PAGE, *styles.values()) for item in style.items()}
    papers = {css.TRANSPARENT, *(value for key, value in said if key == "paper")}
    blends = any(("ink", paper) in said for paper in papers)
    flags = said & {("gone", True), ("invisible", True), ("tiny", True)}
    is_joined = any(tag.gap and style.get("inline") for tag, style in styles.items())
    return styles if blends or flags or is_joined else {}


def probably_hidden(
    tags: list[Tag], styles: Mapping[Tag, css.Style]
) -> tuple[list[int], list[int]]:
    """The numbers of the texts that seem to be hidden, and of the blocks' tags that part no words.

    Tag number 1 is the first, and text number 1 follows it.
    """
    texts, seams = [], []
    # For each open element: the tag that will end it, and the state around it.
    ends: list[str] = [""]
    outer: list[tuple[css.Style, bool]] = []
    style, is_hidden = _PAGE, False
    for number, tag in enumerate(tags, 1):
        if end := tag.ended_by:
            if end == ends[-1] and tag.name in _SIBLINGS:
                style, is_hidden = outer[-1]
            else:
                ends.append(end)
                outer.append((style, is_hidden))
            if tag in styles:
                style, is_hidden = _inherit(style, styles[tag])
                if tag.gap and styles[tag].get("inline"):
                    seams.append(number)
        elif tag.name and (tag.name == ends[-1] or tag.name in ends[-_MAX_UNCLOSED:]):
            if seams and tag.gap and style.get("inline") and style is not outer[-1][0]:
                seams.append(number)
            while ends.pop() != tag.name:
                outer.pop()
            style, is_hidden = outer.pop()
        if is_hidden:
            texts.append(number)
    return texts, seams


def _inherit(parent: css.Style, own: css.Style) -> tuple[css.Style, bool]:
    """An element's whole style, and whether that hides its text."""
    style = parent | own
    blends_in = style["ink"] in (style["paper"], css.TRANSPARENT)
    return style, bool(blends_in or "gone" in style or style.get("tiny") or style.get("invisible"))
