"""From weights on hashes back to words that a person can read."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from classifier.core.email import Email
from classifier.core.evidence import Origin
from models.ngram import views
from models.ngram.alphabet import Codes, extent
from models.ngram.features import Features, Floats
from models.ngram.hashing import WINDOW, featurise
from models.ngram.scorer import Scorer

# Scripts that put no spaces between words: Thai to Burmese, Khmer, kana and ideographs.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff"
# A word with s p a c e s in it, a few unspaced characters, or a run between blanks.
# These two take milliseconds to compile, so that is left until they are used.
_PIECE = rf"(?:\w ){{2,}}\w(?!\S)|[{_UNSPACED}]{{1,4}}|[^\s{_UNSPACED}]{{1,80}}"
_WORD = rf"[{_UNSPACED}](?<=\w)|[^\W\d_{_UNSPACED}]{{2,24}}"
# A word in fewer texts than this is no pattern, and might be somebody's secret.
MIN_TEXTS = 3
# The words are gathered from this much of this many texts.
SAMPLE_CHARACTERS, SAMPLE_TEXTS = 600, 600
# Words weighed at once, which bounds the memory at many labels.
_AT_ONCE = 50


def attribute(email: Email, buckets: Codes, odds: Floats) -> dict[tuple[str, Origin], float]:
    """Share out the log odds of a mail's buckets among the pieces of text that cause them.

    The shares add up to the sum of `odds`. What no piece causes has the origin OTHER.
    """
    found = list(re.finditer(_PIECE, email.content[: extent(email.content, WINDOW)]))
    words = [(match[0], Origin.CONTENT) for match in found]
    fields = re.findall(_PIECE, email.headers[: extent(email.headers, WINDOW)])
    singles = {Email(text): [(text, origin)] for text, origin in words}
    singles |= {Email("", text): [(text, Origin.HEADERS)] for text in fields}
    pairs = {
        Email(email.content[a.start() : b.end()]): list(both)
        for (a, b), both in zip(pairwise(found), pairwise(words), strict=True)
    }
    pairs |= {
        Email("", " ".join(two)): [(f, Origin.HEADERS) for f in two] for two in pairwise(fields)
    }

    left = np.zeros(views.BUCKETS)
    left[buckets] = odds
    sizes = left[views.STARTS[views.VIEWS.index(views.SIZE)] :]
    shares = defaultdict(float, {("the text's length", Origin.OTHER): float(sizes.sum())})
    sizes.fill(0)
    for pieces in filter(None, (singles, pairs)):
        for causes, share in zip(pieces.values(), _claim(list(pieces), left), strict=True):
            for cause in causes:
                shares[cause] += share / len(causes)
    shares["spacing and layout", Origin.OTHER] = float(left.sum())
    return shares


def wording(scorer: Scorer, features: Features) -> Floats:
    """What each text's letters and words add to its scores, without its shape and size."""
    parts = [scorer.by_view(texts)[:, views.OF_WORDING] for texts in features.split(_AT_ONCE)]
    scores: Floats = np.concatenate(parts).sum(axis=1)
    return scores


def common_words(texts: Sequence[str]) -> list[str]:
    """The words, in lower case, that turn up in several different texts of an even sample."""
    sample = {text[:SAMPLE_CHARACTERS] for text in texts[:: len(texts) // SAMPLE_TEXTS + 1]}
    counts = Counter(word for text in sample for word in set(re.findall(_WORD, text.lower())))
    return sorted(word for word, count in counts.items() if count >= MIN_TEXTS)


def _claim(pieces: Sequence[Email], left: Floats) -> list[float]:
    """Each piece's share of what is `left` in its buckets, which this empties."""
    features = Features.join(list(featurise(pieces)))
    buckets = features.buckets
    owners = np.arange(len(pieces)).repeat(features.sizes())
    _, which, claimants = np.unique(buckets, return_inverse=True, return_counts=True)
    shares: list[float] = np.bincount(owners, left[buckets] / claimants[which]).tolist()
    left[buckets] = 0
    return shares
