"""The lab's two styles: how a text is cut into words or letters, and put together again."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from attrs import frozen

# Commas, semicolons and periods. Chinese and Japanese put no space after theirs.
WIDE_MARKS = "，、；。．"
MARKS = ",;." + "،؛۔" + "।॥" + "։" + "፣፤።" + WIDE_MARKS
# A long text is cut this many characters at a time, so its words are never all in memory.
BATCH = 100_000

# These are no letters, and a terminal would act on them.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\ufeff\ud800-\udfff]")
_SPACE = re.compile(r"\s|\Z")
_NEEDLESS_SPACE = re.compile(f" (?=[{MARKS}])|(?<=[{WIDE_MARKS}]) ")


@frozen
class Style:
    """`split` gives a text's tokens, and `join` makes a text of tokens."""

    split: Callable[[str], Iterable[str]]
    join: Callable[[Sequence[str]], str]
    #: The number of tokens in about a paragraph.
    usual_length: int


def clean(text: str) -> str:
    """The text with one spelling for accents and line ends, and without control characters."""
    lines = _CONTROLS.sub("", text).splitlines()
    return unicodedata.normalize("NFC", "\n".join(lines))


def batches(text: str) -> Iterator[str]:
    """The text in pieces that end at white space."""
    start = 0
    while start < len(text):
        gap = _SPACE.search(text, start + BATCH)
        end = gap.start() if gap else len(text)
        yield text[start:end]
        start = end


def words(text: str) -> Iterator[str]:
    """The words, commas, semicolons and periods. `we've`, `up-or-down` and `3.5` stay whole."""
    text = text.replace("_", " ")
    # \w leaves out the vowel signs of scripts such as Hindi, and the joiners of Persian.
    signs = "".join(sorted(c for c in set(text) if unicodedata.category(c) in ("Mn", "Mc")))
    letters = rf"\w[\w{signs}]*+"
    joiner = r"['’\u2010\u2011\u200c\u200d-]|[.,](?<=\d.)(?=\d)"
    token = re.compile(rf"{letters}(?:(?:{joiner}){letters})*|[{MARKS}]")
    return chain.from_iterable(map(token.findall, batches(text)))


def prose(tokens: Sequence[str]) -> str:
    """Words and marks, spaced as prose."""
    return _NEEDLESS_SPACE.sub("", " ".join(tokens))


STYLES = {"word": Style(words, prose, 150), "letter": Style(str.strip, "".join, 800)}
