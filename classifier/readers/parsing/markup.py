"""Giving HTML to the parser in pieces that cannot stall it, whatever a sender has written.

An HTML5 parser's time grows with the square of a page's depth, of its attribute names, and of its
unclosed `<b>` and their like.
"""

import re
from collections.abc import Mapping
from html import unescape

from attrs import define
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

Attributes = Mapping[str, str | None]
#: A node with its tag and attributes, which are slow to ask the parser for again.
Element = tuple[LexborNode, str | None, Attributes]

# The tags and characters in one piece. Gmail itself cuts a mail off at 102 KB.
_PIECE_TAGS, _PIECE_LENGTH = 8000, 250_000
# The tags of one mail that are parsed. Further ones are only cut out.
MAX_TAGS = 100_000
# Up to this many tags and characters in a mail, no markup does harm. Above, it is defused first.
_HARMLESS_TAGS, _HARMLESS_LENGTH = 800, 30_000
# Starting the parser takes about as long as this many tags do.
_START_TAGS = 50

_ATTRIBUTE = (
    r"""(?>[\s/]*+[^\s/<>][^\s/<>=]*+(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?!["'])[^\s<>]*+))?)"""
)
_OVERGROWN = re.compile(rf"<(?=/?[a-zA-Z])(?!{_ATTRIBUTE}{{1,40}}[\s/]*+>)", re.A)
_FORMATTING = r"(?=(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])"
_OPENING, _CLOSING = (re.compile(start + _FORMATTING, re.I | re.A) for start in ("<", "</"))
_ROOT = re.compile(r"<(?=html|body)", re.I | re.A)
_TAG = re.compile(r"<[/!a-zA-Z][^<>]*+>")
# Python refuses to read a number of thousands of digits.
_LONG_NUMBER = re.compile(r"&#(?=\d{9})0*+(\d{0,8})\d*+")


@define
class Parsed:
    """A page, as one tree or several."""

    trees: list[LexborHTMLParser]
    #: Whether there is one tree, the same that a browser builds.
    is_exact: bool
    #: The markup whose text may be missing from the trees.
    unread: str

    def elements(self) -> list[Element]:
        """All of them, in the order of the page."""
        return [(node, node.tag, node.attributes) for tree in self.trees for node in tree.css("*")]

    def text(self) -> str:
        return "".join([tree.body.text() for tree in self.trees if tree.body])


class Parser:
    """Parses the pages of one mail, which share its limits."""

    def __init__(self) -> None:
        self._tags = self._length = 0

    def parse(self, source: str) -> Parsed:
        page, rest = Parsed([], True, ""), source
        is_complete = True
        while rest and self._tags < MAX_TAGS:
            piece, rest = _cut(rest)
            self._tags += piece.count("<") + _START_TAGS
            self._length += len(piece)
            if self._tags > _HARMLESS_TAGS or self._length > _HARMLESS_LENGTH:
                piece, overgrown = _OVERGROWN.subn("&lt;", piece)
                piece, page.is_exact = _defused(piece), False
                is_complete = is_complete and not overgrown
            # The last tag is missing from the tree if the cut went through a comment or its like.
            piece += "<x-cut>" if rest else ""
            tree = LexborHTMLParser(piece, options=LexborDocumentOptions.WO_EVENTS)
            is_complete = is_complete and (not rest or bool(tree.css_first("x-cut")))
            page.trees.append(tree)
        page.unread = rest if is_complete else source
        return page


def without_tags(markup: str) -> str:
    """All the text between tags, shown or not, with its entities replaced."""
    return unescape(_LONG_NUMBER.sub(r"&#0\1", _TAG.sub(" ", markup)))


def _cut(markup: str) -> tuple[str, str]:
    """The first piece, which ends before a tag, and the rest."""
    end = markup.find("<", _PIECE_LENGTH)
    end = len(markup) if end < 0 else end
    if end > _PIECE_TAGS and markup.count("<", 0, end) > _PIECE_TAGS:
        end -= len(markup[:end].split("<", _PIECE_TAGS + 1)[-1]) + 1
    return markup[:end], markup[end:]


def _defused(markup: str) -> str:
    """The page with unknown inline tags, `<x-b>`, for those that make a parser repeat itself.

    An empty comment marks each of their end tags, where the tree may now differ from a browser's.
    """
    markup = _CLOSING.sub("<!></x-", _OPENING.sub("<x-", markup))
    # Every further `<html>` or `<body>` would add its attributes to the first.
    pieces = _ROOT.split(markup)
    return "<x-".join(["<".join(pieces[:3]), *pieces[3:]])
