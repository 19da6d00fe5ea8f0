"""The seven ways of looking at a text, each with its own stretch of the hash table."""

import numpy as np
from attrs import frozen


@frozen(eq=False)
class View:
    """One kind of feature. It has 2**`bits` buckets, and its vector has the length `weight`."""

    bits: int
    weight: float


LETTERS = View(18, 1.0)  # Runs of 2 and 4 characters, which need no notion of a word.
WORDS = View(18, 0.75)
PAIRS = View(18, 0.4)  # Two words in a row.
HEADERS = View(16, 0.6)  # The words of the raw headers.
HEADER_PAIRS = View(17, 0.45)
SHAPES = View(15, 0.65)  # Runs of 2 and 3 kinds of character, such as `Aa`, `0%` and `A!!`.
SIZE = View(8, 0.22)  # The text's length. It comes last, because it is never empty.
VIEWS = (LETTERS, WORDS, PAIRS, HEADERS, HEADER_PAIRS, SHAPES, SIZE)

SIZES = np.array([1 << view.bits for view in VIEWS])
STARTS = SIZES.cumsum() - SIZES
BUCKETS = int(SIZES.sum())
WEIGHTS = np.array([view.weight for view in VIEWS])
# Which of the views look at the headers, and which at the wording of the content.
OF_HEADERS = np.array([view in (HEADERS, HEADER_PAIRS) for view in VIEWS])
OF_WORDING = np.array([view in (LETTERS, WORDS) for view in VIEWS])

# A text is read up to each of these characters in turn. Its zones are the stretches between.
OPENINGS = np.array([50, 100, 200, 400, 800, 1200, 2000, 4000])
ZONE_BITS = 3
ZONES = 1 << ZONE_BITS
# Among a text's scores by opening, the last is that of the text as a whole.
WHOLE = -1
