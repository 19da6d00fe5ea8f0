"""What one HTML tag means for a reader."""

from functools import lru_cache

from attrs import define

from classifier.readers.parsing import css, markup

# Words part at these tags, and run on across the others, as in `V<b>i</b>agra`.
_BLOCKS = """address article aside blockquote br button caption center dd details dialog dir div dl
    dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr input legend li
    listing main marquee menu nav ol optgroup option p plaintext pre search section select summary
    table td text textarea th tr ul xmp"""
_GAPS = {slash + name: " " for name in _BLOCKS.split() for slash in ("", "/")}
# These have no end tag. Nor has a comment, whose name is empty.
_VOID = {"", "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
_DEFAULT_STYLES: dict[str, css.Style] = {"a": {"ink": "link"}, "template": {"gone": True}}
_STYLING = {"style", "hidden", "color", "text", "background", "bgcolor"}
_TARGETS = {"href", "xlink:href", "src", "action"}
_CAPTIONS = {"alt", "placeholder", "label", "srcdoc"}
# An `<input>` of any other type shows its value.
_MUTE_INPUTS = ("hidden", "radio", "checkbox")
# In characters. Longer tags seldom repeat, and would fill the cache with pictures.
_MAX_CACHED = 500


@define(eq=False)
class Tag:
    """A tag, read once. Tags that are spelled alike share one, so nobody may change it."""

    #: In lower case. An end tag's starts with `/`, and a comment's is empty.
    name: str
    #: The name of the tag that ends the element. Empty if this tag opens none.
    ended_by: str
    #: A space if words part here, or else nothing.
    gap: str
    attributes: dict[str, str]
    #: What a comment, a `<style>` or their like holds.
    content: str
    #: Those of its `style` attribute.
    declarations: css.Declarations
    style: css.Style
    #: Where it leads, and where its picture comes from.
    links: list[str]
    #: Its text that stands in no text node, such as a button's or a blocked picture's.
    captions: list[str]


def read(token: str) -> Tag:
    """The meaning of a tag from `markup.tokenize`."""
    return _cached(token) if len(token) <= _MAX_CACHED else _read(token)


def _read(token: str) -> Tag:
    name, written, content = markup.dissect(token)
    ended_by = "" if name in _VOID or name[0] == "/" else f"/{name}"
    given = markup.attributes(written) if len(written) > 1 and name[0] != "/" else {}
    style = _DEFAULT_STYLES.get(name, {})
    tag = Tag(name, ended_by, _GAPS.get(name, ""), given, content, {}, style, [], [])
    for key, value in given.items():
        if key in _TARGETS and value and not value.startswith(("data:", "cid:", "#")):
            tag.links.append("".join(value.split()))
        elif key in _CAPTIONS and value:
            tag.captions.append(value)
    if name == "input" and given.get("type", "").lower() not in _MUTE_INPUTS:
        tag.captions.append(given.get("value", ""))
    if not _STYLING.isdisjoint(given):
        _add_style(tag)
    return tag


def _add_style(tag: Tag) -> None:
    given, style = tag.attributes, tag.style.copy()
    if "hidden" in given:
        style["gone"] = style["inline"] = True
    if ink := given.get("color") or given.get("text"):
        style["ink"] = css.colour(ink)
    if paper := given.get("background") or given.get("bgcolor"):
        style["paper"] = css.colour(paper)
    if "style" in given:
        tag.declarations = css.declarations(given["style"])
        style |= css.style(tag.declarations)
        if tag.declarations.get("display") in ("block", "flex", "table-cell", "list-item"):
            tag.gap = " "
    tag.style = style


_cached = lru_cache(maxsize=8192)(_read)
