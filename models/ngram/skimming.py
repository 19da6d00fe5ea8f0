"""A quick reading of a whole text, however long, for its words alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from attrs import frozen

from classifier.core.email import Email
from models.ngram import views
from models.ngram.alphabet import MARGIN, Codes, readable, spell
from models.ngram.features import Indices, chunks
from models.ngram.hashing import word_hashes

# The characters of a text that are read at all: more than a parsed mail ever has.
LIMIT = 1_000_000
# The words and marks in a block.
BLOCK = 16
# A word that came at most this many words before adds nothing, as a feature counts only once.
_MEMORY = 128
# Enough bits to number the words of a batch, which has little more than LIMIT characters.
_NUMBER_BITS = 21
# Stands for no word. It is no bucket of the words' view.
BLANK = 0
_FIRST_BUCKET = int(views.STARTS[views.VIEWS.index(views.WORDS)])
# A mail's sender and subject.
_HEADING = re.compile(r".{0,200}+\n.{0,200}+\n")


@frozen(eq=False)
class Skim:
    """A text, and the words of its body in blocks."""

    #: The mail with its content made `readable`.
    email: Email
    #: The words' buckets, a line for each block.
    words: Codes
    #: Where in the content each block starts.
    starts: Codes


def skim(emails: Sequence[Email]) -> list[Skim]:
    """Each mail's words."""
    plain = [Email(readable(each.content, LIMIT), each.headers) for each in emails]
    sizes = [len(each.content) + _MEMORY for each in plain]
    return [each for chunk in chunks(plain, sizes) for each in _skim(chunk)]


def heading_length(email: Email) -> int:
    """The length of the sender's and the subject's lines. A text without headers has none."""
    found = _HEADING.match(email.content) if email.headers else None
    return found.end() if found else 0


def _skim(emails: Sequence[Email]) -> list[Skim]:
    headings = [heading_length(each) for each in emails]
    bodies = [each.content[start:] for each, start in zip(emails, headings, strict=True)]
    text = spell(bodies)
    hashes, starts = word_hashes(text, len(text.shapes))
    origins = text.lengths.cumsum() - text.lengths
    edges = np.append(starts.searchsorted(origins), len(starts))
    counts = np.diff(edges)
    buckets = _without_repeats((hashes >> 32 - views.WORDS.bits) + _FIRST_BUCKET, counts)

    # Each text begins a new block, which moves its words along by the blanks before them.
    sizes = -(-counts // BLOCK)
    block_edges = np.append(0, sizes.cumsum())
    blanks = (block_edges * BLOCK - edges)[:-1]
    words = np.full((block_edges[-1], BLOCK), BLANK, np.uint32)
    words.put(np.arange(len(buckets)) + blanks.repeat(counts), buckets)

    first_words = np.arange(len(words)) * BLOCK - blanks.repeat(sizes)
    shifts = text.as_given(origins) + len(MARGIN) - headings
    places = (text.as_given(starts.take(first_words)) - shifts.repeat(sizes)).astype(np.uint32)
    spans = pairwise(block_edges.tolist())
    return [Skim(e, words[a:b], places[a:b]) for e, (a, b) in zip(emails, spans, strict=True)]


def _without_repeats(buckets: Codes, counts: Indices) -> Codes:
    """Blank each word that its own text has had within the last _MEMORY. `counts` are by text."""
    numbers = np.arange(len(buckets))
    # The texts are spaced far apart, so that no word is the repeat of one in another text.
    spaced = numbers + (np.arange(len(counts)) * _MEMORY).repeat(counts)
    keys = (buckets.astype(np.int64) << _NUMBER_BITS | spaced) << _NUMBER_BITS | numbers
    keys.sort()
    repeats = keys[1:].compress(np.diff(keys >> _NUMBER_BITS) <= _MEMORY)
    buckets[repeats & (1 << _NUMBER_BITS) - 1] = BLANK
    return buckets
