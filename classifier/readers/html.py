"""The text that an HTML mail shows, and where its links lead. Nothing is ever fetched."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from classifier.readers import css

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

# An HTML5 parser's time grows with the square of the depth. The largest newsletters have half
# as many tags. Past this many in one mail, tags are only cut out and all text counts as visible.
MAX_TAGS = 8000
# It also grows with the square of a tag's attributes, and of unclosed `<b>` and its like.
# Up to these sizes that does no harm; above them, such markup is defused first.
_HARMLESS_TAGS, _HARMLESS_LENGTH = 800, 30_000

_ATTRIBUTE = (
    r"""[\s/]*+[^\s/<>][^\s/<>=]*+(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?!["'])[^\s<>]*+))?+"""
)
_OVERGROWN = re.compile(rf"<(?=/?[a-zA-Z])(?!(?:{_ATTRIBUTE}){{1,40}}+[\s/]*+>)", re.A)
_FORMATTING = re.compile(
    r"<(/?)(?=(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)\b)", re.I
)
_BLOCK = re.compile(r"<(?=/?(?:t[dhra]|p\b|br|div|li\b|h[1-6r]|center|blockq|pre|d[dt]|opt))", re.I)
_TAG = re.compile(r"<[^<>]*+>")
_NEVER_SHOWN = ["script", "style", "title", "template", "iframe", "noembed", "noframes"]
_TARGETS = ("href", "src", "action")


class Pages:
    """Reads the HTML parts of one mail, which share its limits."""

    def __init__(self) -> None:
        #: The targets of links, forms and pictures so far, each once, in order.
        self.links: dict[str, None] = {}
        self._tags = self._length = 0

    def read(self, markup: str) -> str:
        """The visible text, on one line."""
        from selectolax.lexbor import LexborHTMLParser

        allowed = max(MAX_TAGS - self._tags, 0)
        self._tags += markup.count("<")
        self._length += len(markup)
        rest = ""
        if self._tags > MAX_TAGS:
            rest = "<" + markup.split("<", allowed + 1)[-1] if "<" in markup else markup
            markup = markup[: len(markup) - len(rest)]
        if self._tags > _HARMLESS_TAGS or self._length > _HARMLESS_LENGTH:
            markup = _FORMATTING.sub(r"<\1x-", _OVERGROWN.sub("&lt;", markup))
        shown = self._shown(LexborHTMLParser(_BLOCK.sub(" <", markup))) if markup else ""
        return " ".join(f"{shown} {_TAG.sub(' ', rest)}".split())

    def _shown(self, tree: LexborHTMLParser) -> str:
        sheets = tree.tags("style")
        rules = css.rules("\n".join([sheet.text() for sheet in sheets])) if sheets else []
        tree.strip_tags(_NEVER_SHOWN, recursive=True)
        for node in tree.css("[href],[src],[action]"):
            attributes = node.attributes
            for target in filter(None, map(attributes.get, _TARGETS)):
                if not target.startswith(("data:", "cid:", "#")):
                    self.links["".join(target.split())] = None
        body = tree.body
        if body is None:
            return ""
        own = {
            node.mem_id: _own_style(node.attributes)
            for node in tree.css("[style],[color],[bgcolor],[background],[hidden],body[text]")
        }
        if _may_hide([*own.values(), *(rule.style for rule in rules)]):
            return _walk(body, own, rules)
        return body.text()


def _own_style(attributes: dict[str, str | None]) -> css.Style:
    found: css.Style = {}
    if ink := attributes.get("color") or attributes.get("text"):
        found["ink"] = css.colour(ink[:40])
    if paper := attributes.get("background") or attributes.get("bgcolor"):
        found["paper"] = css.colour(paper[:40])
    if "hidden" in attributes:
        found["gone"] = True
    if declarations := attributes.get("style"):
        found |= css.style(declarations)
    return found


def _may_hide(styles: list[css.Style]) -> bool:
    """False for most mail, which is spared the walk."""
    said = {item for style in styles for item in style.items()}
    papers = {css.WHITE, "transparent", *(value for name, value in said if name == "paper")}
    return any(value is True or (name == "ink" and value in papers) for name, value in said)


def _walk(body: LexborNode, own: dict[int, css.Style], rules: list[css.Rule]) -> str:
    """The text that can be seen. A child may undo its parent's size, colour and visibility."""
    shown = []
    wanted = frozenset().union(*(rule.above for rule in rules))
    start: css.Style = {"paper": css.WHITE}
    waiting = [(body, start, wanted & {"html"})]
    while waiting:
        node, look, above = waiting.pop()
        tag = node.tag
        if tag == "-text":
            if _is_legible(look):
                shown.append(node.text_content or "")
            continue
        if tag == "a":
            look = look | {"ink": "link"}
        if rules and tag != "-comment":
            names = _names(node)
            for rule in rules:
                if rule.names <= names and rule.above <= above:
                    look = look | rule.style
            above |= names & wanted
        if style := own.get(node.mem_id):
            look = look | style
        if not look.get("gone"):
            waiting += [(child, look, above) for child in node.iter(include_text=True)][::-1]
    return "".join(shown)


def _names(node: LexborNode) -> set[str]:
    """The element's tag, classes and id, as a selector spells them."""
    attributes = node.attributes
    classes = (f".{name}" for name in (attributes.get("class") or "").lower().split())
    return {(node.tag or "").removeprefix("x-"), f"#{attributes.get('id')}".lower(), *classes}


def _is_legible(look: css.Style) -> bool:
    blends_in = look.get("ink") in (look["paper"], "transparent")
    return not (blends_in or look.get("tiny") or look.get("invisible"))
