"""Which text of an HTML page is probably hidden. `certainty` says which of it surely is."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from selectolax.lexbor import LexborNode

from classifier.readers.parsing import css
from classifier.readers.parsing.markup import Attributes, Element

Rules = Mapping[str, css.Declarations]

# The attributes that give an element a style of its own.
_STYLING = {"style", "color", "bgcolor", "background", "hidden", "text"}
_PAGE: css.Style = {"ink": "000", "paper": css.WHITE}
# In characters. Longer styles seldom repeat, and would fill the cache with pictures.
_MAX_CACHED = 1000


def declarations(rules: Rules, tag: str | None, given: Attributes) -> css.Declarations:
    """What the rules say of an element with this tag and these attributes."""
    classes = [f".{each}" for each in (given.get("class") or "").lower().split()]
    found: css.Declarations = {}
    for key in "*", (tag or "").removeprefix("x-"), *classes, f"#{given.get('id')}".lower():
        found.update(rules.get(key, ()))
    return found


def own_style(given: Attributes) -> css.Style:
    """The style that an element's attributes give it. The caller must not change it."""
    written = given.get("style") or ""
    read = _cached_style if len(written) <= _MAX_CACHED else _style
    ink = given.get("color") or given.get("text") or ""
    paper = given.get("background") or given.get("bgcolor") or ""
    return read(written, ink[:40], paper[:40], "hidden" in given)


def _style(written: str, ink: str, paper: str, is_hidden: bool) -> css.Style:
    found: css.Style = {"gone": True, "inline": True} if is_hidden else {}
    found |= {key: css.colour(value) for key, value in [("ink", ink), ("paper", paper)] if value}
    return found | css.style(css.declarations(written)) if written else found


_cached_style = lru_cache(maxsize=2048)(_style)


def complex_hiding_selectors(rules: Rules) -> list[str]:
    """The selectors that hide text and are more than a name, so that the parser must match them.

    Those with several parentheses are left out, since each multiplies the time.
    """
    unusual = [each for each in rules if not css.is_name(each) and each.count("(") <= 1]
    styles = {selector: css.style(rules[selector]) for selector in unusual}
    return [key for key, style in styles.items() if _is_hiding(_PAGE | style)]


def _is_hiding(style: css.Style) -> bool:
    return style["ink"] in (style["paper"], css.TRANSPARENT) or _is_unseen(style)


def _is_unseen(style: css.Style) -> bool:
    """Whether text is hidden whatever its colour."""
    return bool(style.get("gone") or style.get("invisible") or style.get("tiny"))


class Cascade:
    """The styles of a page's elements, and what they inherit."""

    def __init__(self, elements: list[Element], rules: Rules) -> None:
        styled = [each for each in elements if each[2] and not _STYLING.isdisjoint(each[2])]
        self._nodes = {node.mem_id: node for node, _, _ in styled}
        #: An element's `mem_id` -> the style that it does not inherit.
        self.styles = {node.mem_id: own_style(given) for node, _, given in styled}
        self._inherited: dict[int, css.Style] = {}
        ruled: dict[tuple[str | None, ...], css.Style] = {}
        for node, tag, given in elements if rules else ():
            names = tag, given.get("class"), given.get("id")
            if names not in ruled:
                ruled[names] = css.style(declarations(rules, tag, given))
            if style := ruled[names]:
                self.add(node, style)

    def add(self, node: LexborNode, style: css.Style) -> None:
        """Give the element a rule's style, where its own does not say otherwise."""
        self._nodes[node.mem_id] = node
        self.styles[node.mem_id] = style | self.styles.get(node.mem_id, {})

    def hiding_elements(self) -> list[LexborNode]:
        """The elements whose own style seems to hide their text."""
        papers = {each.get("paper", "") for each in self.styles.values()}
        papers |= {css.WHITE, css.TRANSPARENT}
        suspects = [
            self._nodes[key]
            for key, style in self.styles.items()
            if style.get("ink") in papers or _is_unseen(style)
        ]
        return [node for node in suspects if self._hides(node)]

    def hidden_texts(self, elements: list[LexborNode]) -> Iterator[LexborNode]:
        """The text nodes that seem hidden within these elements, which may lie in each other."""
        visited = set()
        for element in elements:
            if element.mem_id in visited:
                continue
            for node in element.traverse(include_text=True):
                if not node.is_text_node:
                    visited.add(node.mem_id)
                elif not (node.text_content or " ").isspace() and self._hides(node.parent):
                    yield node

    def _hides(self, node: LexborNode | None) -> bool:
        """Whether text directly inside the element seems to be hidden."""
        unknown = []
        while node is not None and node.mem_id not in self._inherited:
            unknown.append(node)
            node = node.parent
        style = _PAGE if node is None else self._inherited[node.mem_id]
        for node in reversed(unknown):
            if node.tag in ("a", "x-a"):
                style = style | {"ink": "link"}
            if own := self.styles.get(node.mem_id):
                style = style | own
            self._inherited[node.mem_id] = style
        return _is_hiding(style)
