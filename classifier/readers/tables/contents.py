"""What a column's cells are like."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from unicodedata import normalize

from attrs import frozen

from classifier.readers.tables import names, numbers

# Enough of a cell, and enough cells, to judge by.
_SAMPLE_CHARACTERS, _SAMPLE_CELLS = 200, 60
# Chinese, Japanese and Thai have no spaces; two characters count for a word.
_UNSPACED = "\u0e00-\u0e7f\u3000-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_STAMP = re.compile(
    r"(\w{3,9},? )?(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d? \w{3,9}\.? \d{4}|\w{3,9}\.? \d\d?, \d{4})"
    r"([ T,]+\d\d?:\d\d.{0,24})?"  # A date, perhaps with a time,
    r"|[^\s@]+@\S+|https?://\S+|[\[{]\".*"  # an address, or nested JSON.
)


class Kind(Enum):
    EMPTY = auto()
    NUMBERS = auto()
    #: Dates, addresses and the like, which are neither a label nor a text.
    STAMPS = auto()
    WORDS = auto()


@frozen
class Contents:
    """A summary of a column's filled cells."""

    kind: Kind
    filled: int
    #: The distinct values, `folded`.
    values: frozenset[str]
    #: The mean number of words in a cell.
    words: float

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Contents":
        some = [cell[:_SAMPLE_CHARACTERS] for cell in cells[:: len(cells) // _SAMPLE_CELLS + 1]]
        if not cells:
            kind = Kind.EMPTY
        elif numbers.is_numeric(some):
            kind = Kind.NUMBERS
        elif sum(_STAMP.fullmatch(cell) is not None for cell in some) > 0.8 * len(some):
            kind = Kind.STAMPS
        else:
            kind = Kind.WORDS
        words = sum(map(count_words, some)) / (len(some) or 1)
        return cls(
            kind,
            len(cells),
            frozenset(map(folded, cells)),
            words,
        )

    def holds(self, cell: str) -> bool:
        """Whether the cell is one of the column's values, or ham or spam beside the other."""
        value = folded(cell)
        return value in self.values or (self.is_ham_or_spam and value in names.HAM_AND_SPAM)

    @property
    def repeats(self) -> bool:
        """Whether a few values make up the column, as labels do."""
        return self.is_ham_or_spam or 0 < len(self.values) <= self.filled / 2

    @property
    def is_ham_or_spam(self) -> bool:
        return bool(self.values) and self.values <= names.HAM_AND_SPAM


def folded(cell: str) -> str:
    """The cell's start, without what two spellings of one label may differ in."""
    return normalize("NFKC", cell[:_SAMPLE_CHARACTERS]).casefold().removesuffix(".")


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell[:_SAMPLE_CHARACTERS]))


def by_column(rows: Sequence[list[str]], width: int) -> list[list[str]]:
    """The filled cells of each column, trimmed."""
    return [
        [value for cells in rows if column < len(cells) and (value := cells[column].strip())]
        for column in range(width)
    ]
