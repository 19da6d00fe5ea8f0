"""The text that an HTML mail shows, and where its links lead. Nothing is ever fetched."""

import re

from classifier.readers.parsing import css, visibility

# An HTML5 parser's time grows with the square of the depth, and of the attribute names. Gmail
# itself cuts a mail off at 102 KB. Past these limits, tags are only cut out and all text counts.
MAX_TAGS, MAX_LENGTH = 8000, 250_000
# It also grows with the square of a tag's attributes, and of unclosed `<b>` and its like.
# Up to these sizes that does no harm; above them, such markup is defused first.
_HARMLESS_TAGS, _HARMLESS_LENGTH = 800, 30_000

_ATTRIBUTE = (
    r"""(?>[\s/]*+[^\s/<>][^\s/<>=]*+(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?!["'])[^\s<>]*+))?)"""
)
_OVERGROWN = re.compile(rf"<(?=/?[a-zA-Z])(?!{_ATTRIBUTE}{{1,40}}[\s/]*+>)", re.A)
_FORMATTING = r"(?=(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])"
_OPENING, _CLOSING = (re.compile(start + _FORMATTING, re.I | re.A) for start in ("<", "</"))
_ROOT = re.compile(r"<(?=html|body)", re.I | re.A)
# Words part at these tags, and run on across the others, as in `V<b>i</b>agra`.
_BLOCK = re.compile(
    r"<(?<!\s<)"  # A tag that follows a space needs no other.
    r"(?!/?+[afis])"  # A quick way out for the commonest tags. None below may start like these.
    r"(?=t[dh]|br|/?(?:p\b|div|li\b|h[1-6r]|ta|ce|bl|pre|d[dt]|op))",
    re.I | re.A,
)
_TAG = re.compile(r"<[^<>]*+>")
_NEVER_SHOWN = "script,style,title,template,iframe,noembed,noframes"
_ON_SCREEN = (None, "", "all", "screen")
_TARGETS = ("href", "src", "action")


class Pages:
    """Reads the HTML parts of one mail, which share its limits."""

    def __init__(self) -> None:
        #: The targets of links, forms and pictures so far, each once, in order.
        self.links: dict[str, None] = {}
        self._tags = self._length = 0

    def read(self, markup: str) -> str:
        """The visible text, on one line."""
        markup, rest = _cut(markup, MAX_TAGS - self._tags, MAX_LENGTH - self._length)
        self._tags += markup.count("<")
        self._length += len(markup)
        if self._tags > _HARMLESS_TAGS or self._length > _HARMLESS_LENGTH:
            markup = _defused(markup)
        shown = self._shown(_BLOCK.sub(" <", markup)) if markup else ""
        return " ".join(shown.split() + _TAG.sub(" ", rest).split())

    def _shown(self, markup: str) -> str:
        from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

        tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
        unseen = tree.css(_NEVER_SHOWN)
        styles = [node for node in unseen if node.tag == "style"]
        sheet = "\n".join([n.text() for n in styles if n.attributes.get("media") in _ON_SCREEN])
        rules = css.rules(sheet) if sheet else []
        for node in reversed(unseen):
            node.decompose()
        for node in tree.css("[href],[src],[action]"):
            attributes = node.attributes
            for target in filter(None, map(attributes.get, _TARGETS)):
                if not target.startswith(("data:", "cid:", "#")):
                    self.links["".join(target.split())] = None
        return visibility.visible_text(tree.body, rules) if tree.body else ""


def _cut(markup: str, tags: int, length: int) -> tuple[str, str]:
    """The longest start within both limits that ends before a tag, and the rest."""
    end = len(markup) if len(markup) <= length else max(markup.rfind("<", 0, length), 0)
    if end > tags and markup.count("<", 0, end) > tags:
        end = len(markup) - len(markup.split("<", tags + 1)[-1]) - 1
    return markup[:end], markup[end:]


def _defused(markup: str) -> str:
    """The page with unknown inline tags, `<x-b>`, for those that make a parser repeat itself."""
    markup = _CLOSING.sub("</x-", _OPENING.sub("<x-", _OVERGROWN.sub("&lt;", markup)))
    # Every further `<html>` or `<body>` would add its attributes to the first.
    pieces = _ROOT.split(markup)
    return "<x-".join(["<".join(pieces[:3]), *pieces[3:]])
