"""Explaining by occlusion: a piece of text weighs what the odds lose when it is left out."""

import re
from collections import defaultdict
from itertools import pairwise

from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.core.evidence import Evidence, Origin, heaviest_first, weigh, weigh_with_prior
from classifier.labels import ranked

# Each piece costs one more classification, so a longer text is cut into runs of words.
MAX_PIECES = 60


def explain(model: Classifier, email: Email) -> list[Evidence]:
    """Evidence between the winner and the runner-up, which adds up to their log odds."""
    text = email.content
    starts = [word.start() for word in re.finditer(r"\S+", text)]
    spans = list(pairwise([*starts[:: len(starts) // MAX_PIECES + 1], len(text)]))
    without = [Email(text[:start] + text[end:], email.headers) for start, end in spans]
    scores = model.scores_many([email, Email(""), Email(text), *without])
    label, rival = ranked(scores[0])[:2]
    whole, empty, headless, *others = (each[label] - each[rival] for each in scores)
    pieces: dict[str, float] = defaultdict(float)
    for (start, end), odds in zip(spans, others, strict=True):
        pieces[text[start:end].rstrip()] += whole - odds
    rest = headless - empty - sum(pieces.values())
    return heaviest_first(
        [
            *weigh_with_prior(pieces.items(), empty, label, rival),
            *weigh([("all fields", whole - headless)], label, rival, Origin.HEADERS),
            *weigh([("the words together", rest)], label, rival, Origin.OTHER),
        ]
    )
