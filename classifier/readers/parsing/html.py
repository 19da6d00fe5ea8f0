"""The text that an HTML or SVG page shows, and where its links lead. Nothing is ever fetched."""

import re
from collections.abc import Iterable

from attrs import frozen

from classifier.readers.parsing import certainty, css, markup, tags, visibility

# With this many characters or pieces probably hidden, the page is also read without them.
_MUCH_HIDDEN_TEXT, _MANY_HIDDEN_PIECES = 200, 8

_XML = {"math", "svg"}
_SHOWN_AS_WRITTEN = ("plaintext", "textarea", "xmp")
# Outlook shows what other programs take for a comment.
_FOR_OUTLOOK = "!--[if"
_OUTLOOK_SETTINGS = re.compile(r"<(xml|style)\b.*?(?:</\1>|\Z)", re.S | re.I)
_GENERATED_TEXT = re.compile(r"""content\s*+:\s*+(?:"([^"]*+)"|'([^']*+)')""")


@frozen
class Page:
    """What a page shows."""

    #: What meets the eye, on one line.
    text: str
    #: What else may be seen: captions, and the whole text again if much was left out of `text`.
    more_text: str
    #: The targets of links, forms and pictures, in order.
    links: list[str]


def read(source: str) -> Page:
    """The page's text and links. Text is left out only where it is certain that nobody sees it."""
    texts, tokens = markup.tokenize(source)
    known = {token: tags.read(token) for token in dict.fromkeys(tokens)}
    in_order, distinct = [known[token] for token in tokens], known.values()
    gaps = [tag.gap for tag in in_order]
    holders = [tag for tag in distinct if tag.content]
    sheet = "\n".join([tag.content for tag in holders if tag.name == "style"])
    rules = css.rules(sheet) if sheet else {}
    # In SVG and XHTML any element may end itself, as in `<title/>`, and hold further markup.
    is_xml = source.startswith("<?xml") or not _XML.isdisjoint([tag.name for tag in distinct])
    lines = []
    if styles := visibility.suspect_styles(distinct, rules):
        hidden, seams = visibility.probably_hidden(in_order, styles)
        if hidden and not is_xml:
            texts = _blanked(texts, certainty.surely_hidden(in_order, sheet))
        sizes = [size for number in hidden if (size := len(texts[number].strip()))]
        if len(sizes) + len(seams) >= _MANY_HIDDEN_PIECES or sum(sizes) >= _MUCH_HIDDEN_TEXT:
            lines.append(_line(_blanked(texts, hidden), _blanked(["", *gaps], seams)[1:]))
    lines.append(_line(texts, gaps))
    captions = [
        *[_shown_content(tag, rules, is_xml) for tag in holders],
        *dict.fromkeys([caption for tag in distinct for caption in tag.captions]),
        *map("".join, _GENERATED_TEXT.findall(sheet)),
    ]
    lines.append(_line([markup.without_tags(" ".join(captions))], []))
    links = [link for tag in distinct for link in tag.links]
    return Page(lines[0], "\n".join(lines[1:]).strip(), links)


def _shown_content(tag: tags.Tag, rules: visibility.Rules, is_xml: bool) -> str:
    """What a comment, a `<style>`, a `<textarea>` or their like holds, if it may be shown."""
    if not tag.name:
        is_shown = tag.content.startswith(_FOR_OUTLOOK)
        return _OUTLOOK_SETTINGS.sub("", f"<{tag.content}") if is_shown else ""
    if tag.name in _SHOWN_AS_WRITTEN:
        return tag.content.replace("<", "&lt;")
    given = visibility.declarations(tag, rules)
    is_displayed = "all" in given or given.get("display", "none") != "none"
    return tag.content if is_displayed or (is_xml and "<" in tag.content) else ""


def _blanked(texts: list[str], numbers: Iterable[int]) -> list[str]:
    kept = texts.copy()
    for number in numbers:
        kept[number] = ""
    return kept


def _line(texts: list[str], gaps: list[str]) -> str:
    pieces = [""] * (len(texts) + len(gaps))
    pieces[::2], pieces[1::2] = texts, gaps
    return " ".join(markup.decoded("".join(pieces)).split())
