"""Texts in, hashed features out, with no Python loop over characters or words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from classifier.email import Email
from models.ngram import views
from models.ngram.alphabet import MARGIN, Codes, Spelling, readable, spell
from models.ngram.features import Features, Indices, chunks
from models.ngram.views import OPENINGS, ZONE_BITS, ZONES

# How much of a text, and of its headers, is read at all.
WINDOW = int(OPENINGS[-1])
# Runs of letters are the dearest view, and gain nothing from more than this much.
LETTER_WINDOW = 1200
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
    lengths = np.diff(content.bounds)
    texts = np.arange(len(lengths), dtype=np.uint32) << _TEXT_SHIFT
    places = _places(texts, lengths)
    letter_places = _places(texts, np.minimum(lengths, LETTER_WINDOW))
    words = _words(content, places)
    found = {
        views.LETTERS: _runs(_openings(content), (1, 2, 4), letter_places),
        views.WORDS: [words],
        views.PAIRS: [_pairs(*words)],
        views.HEADERS: [_words(headers, texts.repeat(np.diff(headers.bounds)))],
        views.SHAPES: _runs(content.shapes, (2, 3), places),
        views.SIZE: [(_size(lengths, steps), texts) for steps in (1, 2)],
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
    keys = keys.compress(np.append(True, keys[1:] ^ keys[:-1] >= ZONES))
    counts = np.diff(keys.searchsorted((texts[:, None] + firsts).ravel()), append=len(keys))
    return Features(keys & (1 << _TEXT_SHIFT) - 1, counts.reshape(len(texts), -1))


def _places(texts: Codes, lengths: Indices) -> Codes:
    """The place of each character."""
    zone_lengths = np.diff(np.minimum(_ZONE_EDGES, lengths[:, None]))
    return (texts[:, None] + np.arange(ZONES, dtype=np.uint32)).repeat(zone_lengths.ravel())


def _openings(content: Spelling) -> Codes:
    """The letters, with each text cut to LETTER_WINDOW."""
    letters, spans = content.letters, pairwise(content.bounds.tolist())
    kept = [letters[start : min(end, start + LETTER_WINDOW)] for start, end in spans]
    return np.concatenate([*kept, letters[-len(MARGIN) :]])


def _runs(codes: Codes, orders: tuple[int, ...], places: Codes) -> list[_Found]:
    """A hash of the run that starts at each character, for each length of run."""
    hashes, found = np.array([_STEP]), []
    for order in range(1, orders[-1] + 1):
        hashes = (hashes + codes[order - 1 :][: len(places)]) * _MIX
        if order in orders:
            found.append((hashes, places))
    return found


def _words(text: Spelling, places: Codes) -> _Found:
    """A hash of each word. A punctuation mark or an ideograph is a word of its own."""
    in_word, visible = text.in_word, text.visible[1:]
    goes_on = in_word[1:] & in_word[:-1]
    starts = np.flatnonzero(visible & ~goes_on)
    # A word is as good as known from its pairs of neighbours, and those can simply be added up.
    neighbours = text.letters[:-1] * goes_on * _STEP + text.letters[1:]
    hashes = np.add.reduceat(_scramble(neighbours) * visible, starts, dtype=np.uint32)
    return hashes * _MIX, places[1:].take(starts)


def _pairs(words: Codes, places: Codes) -> _Found:
    same_text = places[1:] ^ places[:-1] < ZONES
    return (words[:-1] * _STEP + words[1:])[same_text], places[1:][same_text]


def _size(lengths: Indices, steps: int) -> Codes:
    """The length on a scale with that many steps to each doubling."""
    return (np.frexp(lengths**steps)[1] * 2 + steps).astype(np.uint32) << 32 - views.SIZE.bits


def _scramble(hashes: Codes) -> Codes:
    hashes = hashes * _MIX
    hashes ^= hashes >> 15
    return hashes
