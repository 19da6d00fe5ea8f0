"""Texts in, hashed features out, with no Python loop over characters or words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from classifier.email import Email
from models.ngram import views
from models.ngram.alphabet import MARGIN, Codes, Mask, Spelling, readable, spell
from models.ngram.features import Features, Indices, chunks
from models.ngram.views import OPENINGS, ZONE_BITS, ZONES

# How much of a text, and of its headers, is read at all.
WINDOW = int(OPENINGS[-1])
# Runs of letters are the dearest view, and gain next to nothing from more than this much.
LETTER_WINDOW = 800
# While a batch is sorted, each key has the number of its text above its bucket and zone.
_TEXT_SHIFT = 20 + ZONE_BITS
# Counted for each text on top of its length, which keeps a batch's text numbers within 9 bits.
_OVERHEAD = 128
_ZONE_EDGES = np.array([0, *OPENINGS[:-1], WINDOW + len(MARGIN)])
# Odd multipliers with well-spread bits.
_STEP, _MIX = np.uint32(0x01000193), np.uint32(0x9E3779B1)

# Hashes, and for each its place: the text's number and the zone, as they stand in a key.
_Found = tuple[Codes, Codes]


def featurise(emails: Sequence[Email]) -> Iterator[Features]:
    """The mails' features in order, a batch at a time."""
    texts = [(readable(e.content, WINDOW), readable(e.headers, WINDOW)) for e in emails]
    sizes = [len(content) + len(headers) + _OVERHEAD for content, headers in texts]
    for chunk in chunks(texts, sizes):
        contents, headers = zip(*chunk, strict=True)
        yield _features(spell(contents), spell(headers))


def _features(content: Spelling, headers: Spelling) -> Features:
    texts: Codes = np.arange(len(content.lengths), dtype=np.uint32) << _TEXT_SHIFT
    places = _places(texts, content.lengths)
    words = _words(content, content.visible, places)
    fields = _words(headers, headers.in_word, texts.repeat(headers.lengths))
    found: dict[views.View, list[_Found]] = {
        views.LETTERS: _letters(content, texts),
        views.WORDS: [words],
        views.PAIRS: [_pairs(*words)],
        views.HEADERS: [fields],
        views.HEADER_PAIRS: [_pairs(*fields)],
        views.SHAPES: _shapes(content, places),
        views.SIZE: [(_size(content.lengths, steps), texts) for steps in (1, 2)],
    }
    firsts = (views.STARTS << ZONE_BITS).astype(np.uint32)
    keys = np.concatenate(
        [
            (hashes >> 32 - view.bits << ZONE_BITS) + first + place
            for view, first in zip(views.VIEWS, firsts, strict=True)
            for hashes, place in found[view]
        ]
    )
    keys.sort()
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] ^ keys[:-1] >= ZONES
    keys = keys.compress(is_first)
    starts = keys.searchsorted((texts[:, None] + firsts).ravel())
    counts = np.append(starts[1:], len(keys)) - starts
    return Features(keys & (1 << _TEXT_SHIFT) - 1, counts.reshape(len(texts), -1))


def _places(texts: Codes, lengths: Indices) -> Codes:
    """The place of each character."""
    edges = np.minimum(_ZONE_EDGES, lengths[:, None])
    places: Codes = np.add.outer(texts, np.arange(ZONES, dtype=np.uint32))
    return places.repeat((edges[:, 1:] - edges[:, :-1]).ravel())


def _letters(text: Spelling, texts: Codes) -> list[_Found]:
    """The runs of two and of four characters within each text's LETTER_WINDOW."""
    spans = pairwise([0, *text.lengths.cumsum().tolist()])
    kept = [text.letters[start : min(end, start + LETTER_WINDOW)] for start, end in spans]
    letters = np.concatenate([*kept, text.letters[-len(MARGIN) :]])
    places = _places(texts, np.minimum(text.lengths, LETTER_WINDOW))
    twos = _join(letters[:-1], letters[1:])
    return [(twos[:-2], places), (_join(twos[:-2], twos[2:]), places)]


def _shapes(text: Spelling, places: Codes) -> list[_Found]:
    """The runs of two and of three shapes. Those of plain prose count in the first zone only."""
    striking = ~text.prosaic
    early = places & ZONES - 1 == 0
    at = np.flatnonzero(early | striking[:-3] | striking[1:-2] | striking[2:-1])
    twos = _join(text.shapes.take(at), text.shapes[1:].take(at))
    places = places.take(at)
    return [(twos, places), (_join(twos, text.shapes[2:].take(at)), places)]


def _words(text: Spelling, counted: Mask, places: Codes) -> _Found:
    """A hash of each word. Any other `counted` character is a word of its own."""
    in_word = text.in_word
    goes_on = in_word[1:] & in_word[:-1]
    starts = np.flatnonzero(counted[1:] & ~goes_on)
    # A word is as good as known from its pairs of neighbours, and those can simply be added up.
    neighbours = _join(text.letters[:-1] * goes_on, text.letters[1:])
    neighbours ^= neighbours >> 15
    neighbours *= counted[1:]
    sums = neighbours.cumsum(dtype=np.uint32)
    before = np.append(sums.take(starts - 1), sums[-1])
    return (before[1:] - before[:-1]) * _MIX, places[1:].take(starts)


def _pairs(words: Codes, places: Codes) -> _Found:
    same_text = places[1:] ^ places[:-1] < ZONES
    return _join(words[:-1], words[1:])[same_text], places[1:][same_text]


def _size(lengths: Indices, steps: int) -> Codes:
    """The length on a scale with that many steps to each doubling."""
    sizes: Codes = (np.frexp(lengths**steps)[1] * 2 + steps).astype(np.uint32)
    return sizes << 32 - views.SIZE.bits


def _join(first: Codes, second: Codes) -> Codes:
    """A hash of two things in a row. Its high bits are the well-mixed ones."""
    hashes = first * _STEP
    hashes += second
    hashes *= _MIX
    return hashes
