"""Active learning: which inputs are most worth labelling next.

A good choice resembles many inputs that the model is unsure of, and none that is labelled or chosen
already. They are chosen greedily, by facility location.
"""

import math
import random
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.audit.held_out import Scores
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email

Matrix = NDArray[np.float32]

# Only this many of the most uncertain inputs, and as many labelled ones, are compared pairwise.
CANDIDATES = 1000
# Characters of a text and distinct words that are compared: enough to tell what a text is like.
_MAX_CHARACTERS, _MAX_WORDS = 2000, 4000
_WORD = re.compile(r"\w+|[^\w\s]")


def uncertainty(scores: Scores) -> float:
    """One less the gap between the two likeliest labels' probabilities: 1 at a tie, 0 if sure."""
    first, *others = sorted(scores.values(), reverse=True)
    shares = [math.exp(score - first) for score in others]
    return 1 - (1 - shares[0]) / (1 + sum(shares))


def choose(
    unlabelled: Sequence[Classifiable],
    uncertainties: Sequence[float],
    labelled: Sequence[Classifiable],
    count: int,
) -> list[int]:
    """The positions of up to `count` unlabelled inputs, the most useful first.

    None is empty, or a copy of another or of a labelled one.
    """
    generator = random.Random(0)
    candidates = _most_uncertain(unlabelled, uncertainties, set(labelled), generator)
    if not candidates:
        return []
    known = generator.sample(labelled, min(len(labelled), CANDIDATES))
    similarities = _similarities([*(unlabelled[p] for p in candidates), *known], len(candidates))
    among, with_known = np.hsplit(similarities, [len(candidates)])
    np.fill_diagonal(among, 1)
    covered = with_known.max(axis=1, initial=0)
    weights = np.array([uncertainties[position] for position in candidates], np.float32)
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = np.maximum(among - covered, 0) @ weights
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, among[chosen[-1]])
    return [candidates[index] for index in chosen]


def _most_uncertain(
    points: Sequence[Classifiable],
    uncertainties: Sequence[float],
    labelled: set[Classifiable],
    generator: random.Random,
) -> list[int]:
    """The positions of distinct new points. Among equals, those from all over the data."""
    shuffled = generator.sample(range(len(points)), len(points))
    found: dict[Classifiable, int] = {}
    for position in sorted(shuffled, key=lambda position: -uncertainties[position]):
        point = points[position]
        if point not in labelled and not (isinstance(point, Email) and not point.content.strip()):
            found.setdefault(point, position)
        if len(found) == CANDIDATES:
            break
    return list(found.values())


def _similarities(points: Sequence[Classifiable], rows: int) -> Matrix:
    """How alike each of the first `rows` points is to every point, from 0 to 1."""
    if texts := [point.content for point in points if isinstance(point, Email)]:
        vectors = _tf_idf(texts)
        return vectors[:rows] @ vectors.T
    features = sorted(points[0].getFeatures())
    table = np.array([[point.get(feature) for feature in features] for point in points])
    scaled = (table - table.mean(axis=0)) / np.where(table.std(axis=0) > 0, table.std(axis=0), 1)
    squares = (scaled**2).sum(axis=1)
    distances = squares[:rows, None] + squares - 2 * scaled[:rows] @ scaled.T
    gaussian: Matrix = np.exp(-distances / len(features)).astype(np.float32)
    return gaussian


def _tf_idf(texts: Sequence[str]) -> Matrix:
    """Each text as a vector of length 1, of which only the commonest words' entries are kept."""
    words = [dict.fromkeys(_WORD.findall(text[:_MAX_CHARACTERS].casefold())) for text in texts]
    counts = Counter(word for each in words for word in each)
    idf = {word: 1 + math.log(len(texts) / count) for word, count in counts.items()}
    columns = {word: column for column, (word, _) in enumerate(counts.most_common(_MAX_WORDS))}
    vectors = np.zeros((len(texts), len(columns)), np.float32)
    for vector, each in zip(vectors, words, strict=True):
        length = math.hypot(*(idf[word] for word in each))
        kept = [word for word in each if word in columns]
        vector[[columns[word] for word in kept]] = [idf[word] / length for word in kept]
    return vectors
