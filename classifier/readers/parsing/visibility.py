"""Which text of a parsed HTML page can be seen."""

from __future__ import annotations

from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from classifier.readers.parsing import css

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

# An element's style with all that it inherits, and those names above it that some rule asks for.
_ComputedStyle = tuple[css.Style, frozenset[str]]

_STYLED = "[style],[color],[bgcolor],[background],[hidden],body[text]"
_BLOCKS = {"div", "p", "section", "center", "blockquote", "ul", "li", "h1", "h2", "h3", "h4"}
# A parser can make far more elements than a page has tags. Rules apply to this many.
_MAX_RULED = 10_000


def visible_text(body: LexborNode, rules: list[css.Rule]) -> str:
    """The text that is not switched off, tiny, out of the window or the colour of its ground."""
    styled = [(node, _own_style(*node.attributes.items())) for node in body.css(_STYLED)]
    page = _Page({node.mem_id: style for node, style in styled}, rules)
    # Most mail hides nothing, which a look at a few elements can show.
    said = {
        item for style in [*page.own.values(), *(r.style for r in rules)] for item in style.items()
    }
    inks = {value for name, value in said if name == "ink"}
    papers = {css.WHITE, "transparent", *(value for name, value in said if name == "paper")}
    risky = {(name, colour) for colour in inks & papers for name in ("ink", "paper")}
    risky |= {item for item in said if item[1] is True}
    if any(not risky.isdisjoint(rule.style.items()) for rule in rules):
        doubtful = [body]
    else:
        suspects = (node for node, style in styled if not risky.isdisjoint(style.items()))
        doubtful = [node for node in suspects if not page.shows(node)]
    for node in page.unseen_text(doubtful):
        node.decompose()
    return body.text()


class _Page:
    def __init__(self, own: dict[int, css.Style], rules: list[css.Rule]) -> None:
        self.own = own
        self._rules = rules
        wanted = frozenset[str]().union(*(rule.above for rule in rules))
        self._computed: dict[int, _ComputedStyle] = {}
        self._fitting = cache(partial(_fitting, rules, wanted))

    def unseen_text(self, elements: list[LexborNode]) -> list[LexborNode]:
        """The text nodes that cannot be seen within these elements, which may lie in each other."""
        unseen, visited = [], set()
        for element in elements:
            if element.mem_id in visited:
                continue
            for node in element.traverse(include_text=True):
                if not node.is_text_node:
                    visited.add(node.mem_id)
                elif not (node.text_content or " ").isspace() and not self.shows(node.parent):
                    unseen.append(node)
        return unseen

    def shows(self, node: LexborNode | None) -> bool:
        """Whether text directly inside the element can be seen."""
        unknown = []
        while node is not None and node.mem_id not in self._computed:
            unknown.append(node)
            node = node.parent
        look = ({"paper": css.WHITE}, frozenset()) if node is None else self._computed[node.mem_id]
        for node in reversed(unknown):
            look = self._computed[node.mem_id] = self._inherit(node, *look)
        style = look[0]
        blends_in = style.get("ink") in (style["paper"], "transparent")
        return not (blends_in or style.get("gone") or style.get("tiny") or style.get("invisible"))

    def _inherit(self, node: LexborNode, style: css.Style, above: frozenset[str]) -> _ComputedStyle:
        """A child can undo its parent's size, colour and visibility, but not its being gone."""
        if style.get("gone"):
            return style, above
        tag = node.tag
        if tag in ("a", "x-a"):
            style = style | {"ink": "link"}
        fitting: list[css.Rule] = []
        if self._rules and node.is_element_node and len(self._computed) < _MAX_RULED:
            attributes = node.attributes
            fitting, above = self._fitting(
                tag, attributes.get("class"), attributes.get("id"), above
            )
        if not fitting and node.mem_id not in self.own:
            return style, above
        for layer in (
            *(rule.style for rule in fitting if not rule.important),
            self.own.get(node.mem_id),
            *(rule.style for rule in fitting if rule.important),
        ):
            style = style | layer if layer else style
        if style.get("flat"):
            style = style | {"flat": False, "gone": style.get("gone") or tag in _BLOCKS}
        return style, above


@lru_cache(maxsize=512)
def _own_style(*pairs: tuple[str, str | None]) -> css.Style:
    attributes = dict(pairs)
    found: css.Style = {}
    if ink := attributes.get("color") or attributes.get("text"):
        found["ink"] = css.colour(ink[:40])
    if paper := attributes.get("background") or attributes.get("bgcolor"):
        found["paper"] = css.colour(paper[:40])
    if "hidden" in attributes:
        found["gone"] = True
    return found | css.style(attributes.get("style") or "")


def _fitting(
    rules: list[css.Rule],
    wanted: frozenset[str],
    tag: str | None,
    classes: str | None,
    identifier: str | None,
    above: frozenset[str],
) -> tuple[list[css.Rule], frozenset[str]]:
    """The rules that fit an element, and the `wanted` names that stand above its children."""
    names = {f".{name}" for name in (classes or "").lower().split()}
    names |= {(tag or "").removeprefix("x-"), f"#{identifier}".lower()}
    return [r for r in rules if r.names <= names and r.above <= above], above | (names & wanted)
