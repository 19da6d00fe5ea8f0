"""The text that an HTML or SVG page shows, and where its links lead. Nothing is ever fetched."""

import re
from contextlib import suppress
from itertools import product

from attrs import frozen
from selectolax.lexbor import LexborNode, SelectolaxError

from classifier.readers.parsing import certainty, css, markup, visibility
from classifier.readers.parsing.markup import Element

# With this many characters or pieces probably hidden, the page is also read without them.
_MUCH_HIDDEN_TEXT, _MANY_HIDDEN_PIECES = 200, 8
# Searches for complex selectors in one mail. On a page built for that, each takes 0.1 seconds.
_MAX_SEARCHES = 20

# Words part at these elements, and run on across the others, as in `V<b>i</b>agra`.
_BREAKS = {"br", "hr", "input", "option", "td", "th"}
_BLOCKS = """address article aside blockquote button caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li listing main
    marquee menu nav ol p plaintext pre search section select summary table text textarea ul xmp"""
_PARTING = {*_BREAKS, *_BLOCKS.split()}
# A control character that `str.split` takes for a space, and a browser does not.
_SEAM = "\x1f"
# What these hold is code, unless a style says to show it.
_CODE = {"iframe", "noembed", "noframes", "script", "style", "template", "title"}
_TARGETS = {"href", "xlink:href", "src", "action"}
_CAPTIONS = {"alt", "placeholder", "label", "srcdoc"}
_TELLING = _TARGETS | _CAPTIONS
# An `<input>` of any other type shows its value.
_MUTE_INPUTS = ("hidden", "radio", "checkbox")
# Outlook shows what other programs take for a comment.
_FOR_OUTLOOK = re.compile(r"<!--\[if[^<>]*+>(?!<!)((?:[^<]++|<(?!!\[endif|!--))*+)")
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


class Pages:
    """Reads the pages of one mail, which share its limits."""

    def __init__(self) -> None:
        self._parser = markup.Parser()
        self._searches = 0

    def read(self, source: str) -> Page:
        """The page's text and links. Text is left out only if it is certain that nobody sees it."""
        page = self._parser.parse(source)
        elements = page.elements()
        code = [node for node, tag, _ in elements if tag in _CODE]
        sheet = "\n".join([node.text(deep=False) for node in code if node.tag == "style"])
        rules = css.rules(sheet) if sheet else {}
        links, captions = _links_and_captions(elements)
        captions += [_shown_code(node, rules, source.startswith("<?xml")) for node in code]
        captions += map("".join, _GENERATED_TEXT.findall(sheet))
        captions += [_OUTLOOK_SETTINGS.sub("", each) for each in _FOR_OUTLOOK.findall(source)]
        # A browser shows such a template in its place, and the parser keeps it out of the tree.
        has_shadow = any("shadowrootmode" in node.attributes for node in code)
        captions.append(source if has_shadow else page.unread)
        holds_elements = any(child for node in code for child in node.iter())  # Only in SVG.
        _remove(code)
        elements = page.elements() if holds_elements else [x for x in elements if x[1] not in _CODE]
        text, *more = self._readings(page, elements, source, sheet, rules)
        more.append(" ".join(markup.without_tags(" ".join(captions)).split()))
        return Page(text, "\n".join(more).strip(), links)

    def _readings(
        self,
        page: markup.Parsed,
        elements: list[Element],
        source: str,
        sheet: str,
        rules: visibility.Rules,
    ) -> list[str]:
        """The page's text. Where much is probably hidden, the text without that comes first."""
        cascade = visibility.Cascade(elements, rules)
        for selector, tree in product(visibility.complex_hiding_selectors(rules), page.trees):
            self._searches += 1
            with suppress(SelectolaxError):  # It refuses a selector that it does not know.
                for node in tree.css(selector) if self._searches <= _MAX_SEARCHES else ():
                    cascade.add(node, css.style(rules[selector]))
        hiding = cascade.hiding_elements()
        sure = hiding and certainty.surely_hidden(hiding, elements, source, sheet, page.is_exact)
        _remove(list(cascade.hidden_texts(sure)))
        seams = _part_words(elements, cascade.styles, {node.mem_id for node in sure})
        whole = " ".join(page.text().split())
        hidden = list(cascade.hidden_texts(hiding))
        length = sum(len(node.text_content or "") for node in hidden)
        if len(hidden) + seams < _MANY_HIDDEN_PIECES and length < _MUCH_HIDDEN_TEXT:
            return [whole]
        _remove(hidden)
        return [" ".join(page.text().replace(_SEAM, "").split()), whole]


def _part_words(elements: list[Element], styles: dict[int, css.Style], gone: set[int]) -> int:
    """Put spaces around blocks, or `_SEAM`s where they seem to break no line. Counts those."""
    inline = {key: style["inline"] for key, style in styles.items() if "inline" in style}
    seams = 0
    for node, tag, _ in elements:
        gap = " "
        if inline and node.mem_id in inline and tag != "html":
            if node.mem_id in gone or (inline[node.mem_id] and tag not in _PARTING):
                continue
            gap = _SEAM if inline[node.mem_id] else " "
            seams += gap == _SEAM
        elif tag not in _PARTING:
            continue
        node.insert_before(gap)
        if tag not in _BREAKS:
            node.insert_after(gap)
    return seams


def _links_and_captions(elements: list[Element]) -> tuple[list[str], list[str]]:
    """Where the elements lead, and what they show that stands in no text node."""
    links, captions = [], []
    for _, tag, given in elements:
        if not given or (_TELLING.isdisjoint(given) and tag != "input"):
            continue
        for name, value in given.items():
            if name in _TARGETS and value and not value.startswith(("data:", "cid:", "#")):
                links.append("".join(value.split()))
            elif name in _CAPTIONS and value:
                captions.append(value)
        if "value" in given and (given.get("type") or "").lower() not in _MUTE_INPUTS:
            captions.append(given["value"] or "")
    return links, list(dict.fromkeys(captions))


def _shown_code(node: LexborNode, rules: visibility.Rules, is_xml: bool) -> str:
    """What a `<style>`, a `<title>` or their like holds, if that may be on the screen."""
    given = visibility.declarations(rules, node.tag, node.attributes)
    given |= css.declarations(node.attributes.get("style") or "")
    text = node.text(deep=False)
    is_displayed = "all" in given or given.get("display", "none") != "none"
    # In XHTML, `<title/>` ends itself. Parsed as HTML, it holds the rest of the page.
    return text if is_displayed or (is_xml and "<" in text) else ""


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):
        node.decompose()
