"""From weights on hashes back to words that a person can read."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from classifier.core.email import Email
from models.ngram import views
from models.ngram.alphabet import readable
from models.ngram.features import Features, Floats, Indices
from models.ngram.hashing import WINDOW, featurise

# Scripts that put no spaces between words: Thai to Burmese, Khmer, kana and ideographs.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff"
# A word with s p a c e s in it, a few unspaced characters, or a run between blanks.
_STRETCH = re.compile(rf"(?:\w ){{2,}}\w(?!\S)|[{_UNSPACED}]{{1,4}}|[^\s{_UNSPACED}]{{1,80}}")
_WORD = re.compile(rf"[{_UNSPACED}](?<=\w)|[^\W\d_{_UNSPACED}]{{2,24}}")
# A word in fewer texts than this is no pattern, and might be somebody's secret.
MIN_TEXTS = 3
# The words are gathered from this much of this many texts.
SAMPLE_CHARACTERS, SAMPLE_TEXTS = 600, 600


def attribute(email: Email, buckets: Indices, odds: Floats, reach: int) -> dict[str, float]:
    """Share out the log odds of the mail's buckets among the stretches of text that cause them.

    Only the content's first `reach` characters have a share.
    """
    found = list(_STRETCH.finditer(email.content, 0, _extent(email.content, reach)))
    words = [match[0] for match in found]
    fields = _STRETCH.findall(email.headers, 0, _extent(email.headers, WINDOW))
    singles = {Email(word): [word] for word in words} | {Email("", f): [f] for f in fields}
    pairs = {Email(email.content[a.start() : b.end()]): [a[0], b[0]] for a, b in pairwise(found)}
    shares = dict.fromkeys(words + fields, 0.0)
    left = np.zeros(views.BUCKETS)
    left[buckets] = odds
    left[views.STARTS[views.VIEWS.index(views.SIZE)] :] = 0
    for pieces in filter(None, (singles, pairs)):
        for stretches, share in zip(pieces.values(), _claim(list(pieces), left), strict=True):
            for stretch in stretches:
                shares[stretch] += share / len(stretches)
    return shares


def common_words(texts: Sequence[str]) -> list[str]:
    """The words, in lower case, that turn up in several different texts of an even sample."""
    sample = {text[:SAMPLE_CHARACTERS] for text in texts[:: len(texts) // SAMPLE_TEXTS + 1]}
    counts = Counter(word for text in sample for word in set(_WORD.findall(text.lower())))
    return sorted(word for word, count in counts.items() if count >= MIN_TEXTS)


def _claim(pieces: Sequence[Email], left: Floats) -> list[float]:
    """Each piece's share of what is `left` in its buckets, which this empties."""
    features = Features.join(list(featurise(pieces)))
    buckets = features.buckets()
    owners = np.arange(len(pieces)).repeat(features.counts.sum(axis=1))
    _, which, claimants = np.unique(buckets, return_inverse=True, return_counts=True)
    shares: list[float] = np.bincount(owners, left[buckets] / claimants[which]).tolist()
    left[buckets] = 0
    return shares


def _extent(text: str, reach: int) -> int:
    """About where the first `reach` readable characters end, counting the invisible ones."""
    end = reach
    while end < len(text) and (missing := reach - len(readable(text[:end], reach))):
        end += max(missing, end // 8)
    return end
