"""Texts in, hashed features out, with no Python loop over characters or words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from classifier.core.email import Email
from models.ngram import views
from models.ngram.alphabet import (
    MARGIN,
    Codes,
    Spelling,
    is_prose,
    is_visible,
    is_wordy,
    readable,
    spell,
)
from models.ngram.features import CHUNK, Features, Indices, chunks
from models.ngram.views import OPENINGS, ZONE_BITS, ZONES

# The characters of a text, and of its headers, that are scored in one piece.
WINDOW = int(OPENINGS[-1])
# Runs of letters are the dearest view, and gain next to nothing from more characters.
LETTER_WINDOW = 800
# While a batch is sorted, each key has the number of its text above its bucket and zone.
_BUCKET_BITS = 20
_BUCKET_MASK = (1 << _BUCKET_BITS) - 1
_TEXT_SHIFT = _BUCKET_BITS + ZONE_BITS
_TEXT_MASK = (1 << 32) - (1 << _TEXT_SHIFT)
# Counted for each text on top of its length, which keeps a batch's text numbers within 9 bits.
_OVERHEAD = CHUNK // 500
_ZONE_EDGES = np.array([0, *OPENINGS[:-1], WINDOW + len(MARGIN)])
_FIRST_KEYS = (views.STARTS << ZONE_BITS).astype(np.uint32)
# The lowest key of each zone and view, once the zone stands above the bucket.
_CELLS = ((np.arange(ZONES)[:, None] << _BUCKET_BITS) + views.STARTS).ravel().astype(np.uint32)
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
        yield _features(spell(contents + headers))


def _features(text: Spelling) -> Features:
    """The features of some mails, given all their contents and then all their headers."""
    lengths, header_lengths = text.lengths.reshape(2, -1)
    texts: Codes = np.arange(0, len(lengths) << _TEXT_SHIFT, 1 << _TEXT_SHIFT, dtype=np.uint32)
    places = _places(texts, lengths)
    words, fields = _words(text, places, texts.repeat(header_lengths))
    found: dict[views.View, list[_Found]] = {
        views.LETTERS: _letters(text.letters, texts, lengths),
        views.WORDS: [words],
        views.PAIRS: [_pairs(*words)],
        views.HEADERS: [fields],
        views.HEADER_PAIRS: [_pairs(*fields)],
        views.SHAPES: _shapes(text.shapes[: len(places) + len(MARGIN)], places),
        views.SIZE: [(_size(lengths, steps), texts) for steps in (1, 2)],
    }
    keys = np.concatenate(
        [
            (hashes >> 32 - view.bits << ZONE_BITS) + first + place
            for view, first in zip(views.VIEWS, _FIRST_KEYS, strict=True)
            for hashes, place in found[view]
        ]
    )
    keys.sort()
    return _by_zone(keys.compress(np.concatenate([[True], keys[1:] ^ keys[:-1] >= ZONES])), texts)


def _by_zone(keys: Codes, texts: Codes) -> Features:
    """The features of distinct keys, which this sorts anew with the zone above the bucket."""
    buckets = keys >> ZONE_BITS & _BUCKET_MASK
    buckets |= (keys & ZONES - 1) << _BUCKET_BITS
    keys &= _TEXT_MASK
    keys |= buckets
    keys.sort()
    starts = keys.searchsorted((texts[:, None] + _CELLS).ravel())
    counts = np.concatenate([starts[1:], [len(keys)]]) - starts
    keys &= _BUCKET_MASK
    return Features(keys, counts.astype(np.int16).reshape(len(texts), ZONES, -1))


def _places(texts: Codes, lengths: Indices) -> Codes:
    """The place of each character."""
    edges = np.minimum(_ZONE_EDGES, lengths[:, None])
    places: Codes = (texts[:, None] + np.arange(ZONES)).astype(np.uint32)
    return places.repeat((edges[:, 1:] - edges[:, :-1]).ravel())


def _letters(letters: Codes, texts: Codes, lengths: Indices) -> list[_Found]:
    """The runs of two and of four characters within each text's LETTER_WINDOW."""
    spans = pairwise([0, *accumulate(lengths.tolist())])
    kept = [letters[start : min(end, start + LETTER_WINDOW)] for start, end in spans]
    letters = np.concatenate([*kept, letters[-len(MARGIN) :]])
    places = _places(texts, np.minimum(lengths, LETTER_WINDOW))
    twos = _join(letters[:-1], letters[1:])
    return [(twos[:-2], places), (_join(twos[:-2], twos[2:]), places)]


def _shapes(shapes: Codes, places: Codes) -> list[_Found]:
    """The runs of two and of three shapes. Those of plain prose count in the first zone only."""
    striking = ~is_prose(shapes)
    early = places & ZONES - 1 == 0
    (at,) = (early | striking[:-3] | striking[1:-2] | striking[2:-1]).nonzero()
    twos = _join(shapes.take(at), shapes[1:].take(at))
    places = places.take(at)
    return [(twos, places), (_join(twos, shapes[2:].take(at)), places)]


def _words(text: Spelling, places: Codes, header_places: Codes) -> tuple[_Found, _Found]:
    """The words of the contents and of the headers."""
    hashes, starts = word_hashes(text, len(places))
    n = starts.searchsorted(len(places))
    in_headers = starts[n:] - len(places)
    return (hashes[:n], places.take(starts[:n])), (hashes[n:], header_places.take(in_headers))


def word_hashes(text: Spelling, content: int) -> tuple[Codes, Indices]:
    """Each word's hash and start. In the first `content` characters, any mark is a word too."""
    counted = is_wordy(text.shapes)
    goes_on = counted[1:] & counted[:-1]
    counted[:content] = is_visible(text.shapes[:content])
    # A word is as good as known from its pairs of neighbours, and those can simply be added up.
    neighbours = _join(text.letters[:-1] * goes_on, text.letters[1:])
    neighbours ^= neighbours >> 15
    neighbours *= counted[1:]
    sums = neighbours.cumsum(dtype=np.uint32)
    starts = (counted[1:] > goes_on).nonzero()[0] + 1
    before = np.concatenate([sums.take(starts - 2), sums[-1:]])
    return (before[1:] - before[:-1]) * _MIX, starts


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
