"""HTML cut into tags and text as a browser's tokenizer cuts it, in time that grows with its length.

No tree is built. A tree builder's time grows with the square of the depth, which a sender chooses.
"""

import re
from html import unescape

# Beyond this many, tags are only cut out. A long newsletter has a few thousand.
MAX_TAGS = 200_000
#: What these elements hold is no markup, so only their own end tag ends them.
RAW = ("script", "style", "title", "textarea", "iframe", "noembed", "noframes", "xmp", "plaintext")

_ATTRIBUTE = r"""[\s/]*+([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?"""
# The usual spelling comes first, which is quicker. Only the general one knows where a tag ends.
_USUAL_ATTRIBUTE = r' ++[\w-]++="[^"]*+"'
_ANY_ATTRIBUTE = re.sub(r"\((?!\?)", "(?:", _ATTRIBUTE)
_REST_OF_TAG = rf"""(?:[^>"']*+>|(?:{_USUAL_ATTRIBUTE})*+(?:>|(?:{_ANY_ATTRIBUTE})*+[\s/]*+>?))"""
_RAW_ELEMENTS = "|".join(
    rf"(?i:{name})(?![^\s/>]){_REST_OF_TAG}"
    + ("(?s:.*+)" if name == "plaintext" else rf"(?:[^<]++|<(?!/(?i:{name})[\s/>]))*+")
    for name in RAW
)
_COMMENT = r"!--(?:-?>|(?:[^-]++|-(?!-!?>))*+(?:--!?>)?)|[!?/][^>]*+>?"
_TOKEN = re.compile(
    rf"<((?=(?i:[stinxp][ctiefoml]))(?:{_RAW_ELEMENTS})"
    rf"|/?[a-zA-Z][^\s/>]*+{_REST_OF_TAG}|{_COMMENT})",
    re.A,
)
_NAME = re.compile(r"(?:/?[a-zA-Z][^\s/>]*+)?", re.A)
_TAG_END = re.compile(_REST_OF_TAG, re.A)
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.A)
_TAG = re.compile(r"<[/!a-zA-Z][^<>]*+>")
# Python refuses to read a number of thousands of digits.
_LONG_NUMBER = re.compile(r"&#(?=\d{9})0*+(\d{0,8})\d*+")
# In an attribute, `&copy=1` is no entity.
_WHOLE_ENTITY = re.compile(r"&(?:#\w++;?|\w++;)")


def tokenize(markup: str) -> tuple[list[str], list[str]]:
    """The page's texts, with their entities, and the tags between them, without their `<`.

    A comment counts as a tag, and the start tag of a `RAW` element includes what it holds.
    """
    if "<![CDATA[" in markup:  # In SVG this holds text.
        markup = markup.replace("<![CDATA[", "").replace("]]>", "")
    # To a browser a vertical tab is no space, as it is to a regular expression.
    pieces = _TOKEN.split(markup.replace("\v", "\xa0"), MAX_TAGS)
    if len(pieces) > 2 * MAX_TAGS:
        pieces[-1] = without_tags(pieces[-1], "")
    return pieces[::2], pieces[1::2]


def dissect(tag: str) -> tuple[str, str, str]:
    """A tag's lower-case name, its attributes, and what it holds. A comment has no name."""
    name = found[0].lower() if (found := _NAME.match(tag)) else ""
    if not name:
        return "", "", tag
    end = found.end() if name in RAW and (found := _TAG_END.match(tag, len(name))) else len(tag)
    return name, tag[len(name) : end], tag[end:]


def attributes(written: str) -> dict[str, str]:
    """Lower-case name -> value, for what follows a tag's name. Of two alike, the first counts."""
    pairs = reversed(_ATTRIBUTES.findall(written))
    found = {name.lower(): double or single or bare for name, double, single, bare in pairs}
    if "&" not in written:
        return found
    return {name: _WHOLE_ENTITY.sub(lambda x: decoded(x[0]), text) for name, text in found.items()}


def decoded(text: str) -> str:
    """The text with its entities replaced."""
    text = text.replace("&nbsp;", "\xa0").replace("\0", "")
    return unescape(_LONG_NUMBER.sub(r"&#0\1", text)) if "&" in text else text


def without_tags(markup: str, gap: str = " ") -> str:
    """The markup with `gap` for whatever looks like a tag, however it is shown."""
    return _TAG.sub(gap, markup)
