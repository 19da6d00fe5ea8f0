"""Finding the stretch of a text, however long, that reads most like spam.

Scoring every stretch would take many times as long as scoring the text. So a text is only
skimmed, for its words, and their weights show which one stretch is worth scoring in full.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from attrs import frozen

from classifier.core.email import Email
from models.ngram import views
from models.ngram.alphabet import MARGIN, Codes, readable, spell
from models.ngram.features import Floats, Indices, chunks
from models.ngram.hashing import WINDOW, word_hashes
from models.ngram.scorer import SCALE_UNIT, Scorer

# The characters of a text that are read at all: more than a parsed mail ever has.
LIMIT = 1_000_000
# Stretches are made of blocks of this many words and marks.
BLOCK = 16
# The lengths of a stretch, in blocks: from a text message to a letter.
LENGTHS = np.array([2, 4, 8, 16])
# A word that came at most this many words before adds nothing, as a feature counts only once.
_MEMORY = 128
# Enough bits to number the words of a batch, which has little more than LIMIT characters.
_NUMBER_BITS = 21
# Stands for no word. It is no bucket of the words' view.
_BLANK = 0
_FIRST_BUCKET = int(views.STARTS[views.VIEWS.index(views.WORDS)])
# A mail's sender and subject, which go with each of its stretches.
_HEADING = re.compile(r".{0,200}+\n.{0,200}+\n")
# In a mail's content, this comes before attachments, unshown alternatives and other asides.
END_OF_BODY = "\f"
# A run of blanks, or the rest of an endless word. Either could push real words out of a stretch.
_FILLER = re.compile(r"(\s)\s{7,}|(\w{40})\w+")
# In characters. A stretch of ordinary words is shorter, and is spared the search for filler.
_SUSPICIOUS_LENGTH = 1500


@frozen(eq=False)
class Skim:
    """A text, and the words of its body in blocks."""

    #: The mail with its content made `readable`.
    email: Email
    #: The words' buckets, a line for each block.
    words: Codes
    #: Where in the content each block starts.
    starts: Codes

    def stretch(self, first: int, end: int, promise: float) -> Stretch:
        """The stretch of these blocks."""
        last = int(self.starts[end]) if end < len(self.starts) else len(self.email.content)
        return Stretch(self.email, slice(int(self.starts[first]), last), promise)


@frozen
class Stretch:
    """A span of a mail's readable content."""

    email: Email
    span: slice
    #: About what its words alone add to the log odds of spam.
    promise: float = 0.0

    def alone(self) -> Email:
        return excerpt(self.email, self.span)


def skim(emails: Sequence[Email]) -> list[Skim]:
    """Each mail's words."""
    plain = [Email(readable(each.content, LIMIT), each.headers) for each in emails]
    sizes = [len(each.content) + _MEMORY for each in plain]
    return [each for chunk in chunks(plain, sizes) for each in _skim(chunk)]


def excerpt(email: Email, span: slice) -> Email:
    """The mail as if that span were all of its body."""
    heading = email.content[: min(_heading(email), span.start)]
    body = email.content[span]
    if len(body) > _SUSPICIOUS_LENGTH:
        body = _FILLER.sub(r"\1\2", body)
    return Email(heading + body, email.headers)


def ending(email: Email) -> Email:
    """A long mail with only the end of its body, none of which is scored with its start."""
    start = max(WINDOW, len(email.content) - WINDOW)
    return Email(email.content[: _heading(email)] + email.content[start:], email.headers)


def shown(skims: Sequence[Skim]) -> dict[int, Stretch]:
    """What a mail shows when it is opened, by its number, if its asides were scored with it."""
    mails = {i: each.email for i, each in enumerate(skims) if each.email.headers}
    ends = {i: mail.content.find(END_OF_BODY, 0, WINDOW) for i, mail in mails.items()}
    return {i: Stretch(mails[i], slice(0, end)) for i, end in ends.items() if end > 0}


def spammiest(skims: Sequence[Skim], scorer: Scorer, spam: int, least: float) -> dict[int, Stretch]:
    """Each text's worst stretch, by the text's number, if its promise is above `least`."""
    numbers = [i for i, each in enumerate(skims) if len(each.words) > LENGTHS[0]]
    found: dict[int, Stretch] = {}
    for chunk in chunks(numbers, [skims[i].words.size for i in numbers]):
        best = zip(chunk, *_best_blocks([skims[i] for i in chunk], scorer, spam), strict=True)
        found |= {
            i: skims[i].stretch(a, b, promise) for i, a, b, promise in best if promise > least
        }
    return found


def _best_blocks(
    skims: Sequence[Skim], scorer: Scorer, spam: int
) -> tuple[Indices, Indices, Floats]:
    """The first block, the end block and the promise of each text's worst stretch."""
    words = np.concatenate([each.words for each in skims])
    sizes = np.array([len(each.words) for each in skims])
    ends = sizes.cumsum()
    firsts = ends - sizes
    buckets = words.ravel().astype(np.intp)
    is_word = buckets != _BLANK
    # A blank dilutes a stretch as a neutral word does, or filler would come for free.
    scales = np.where(is_word, scorer.scales.take(buckets), np.uint8(SCALE_UNIT))
    weights, squares = (
        np.append(0, np.add.reduceat(amounts, np.arange(0, words.size, BLOCK)).cumsum())
        for amounts in (scorer.leads(buckets, spam) * is_word, np.square(scales, dtype=float))
    )
    first = np.arange(len(words))
    end = np.minimum(first + LENGTHS[:, None], ends.repeat(sizes))
    # Near the end of its text a stretch starts earlier, so that it keeps its length.
    first = np.maximum(end - LENGTHS[:, None], firsts.repeat(sizes))
    scores = (weights[end] - weights[first]) / np.sqrt(squares[end] - squares[first])
    best_here = scores.max(axis=0)
    best = np.maximum.reduceat(best_here, firsts)
    (ties,) = (best_here == best.repeat(sizes)).nonzero()
    block = ties[ties.searchsorted(firsts)]
    length = scores[:, block].argmax(axis=0)
    return (
        first[length, block] - firsts,
        end[length, block] - firsts,
        best * scorer.step * SCALE_UNIT,
    )


def _heading(email: Email) -> int:
    """The length of the sender's and the subject's lines. A text without headers has none."""
    found = _HEADING.match(email.content) if email.headers else None
    return found.end() if found else 0


def _skim(emails: Sequence[Email]) -> list[Skim]:
    headings = [_heading(each) for each in emails]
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
    words = np.full((block_edges[-1], BLOCK), _BLANK, np.uint32)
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
    buckets[repeats & (1 << _NUMBER_BITS) - 1] = _BLANK
    return buckets
