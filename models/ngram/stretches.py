"""Finding the stretch of a text, however long, that reads most like spam.

Scoring every stretch would take many times as long as scoring the text. So a text is only
skimmed, for its words, and their weights show which one stretch is worth scoring in full.
"""

import re
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from classifier.core.email import END_OF_BODY, Email
from models.ngram.features import Floats, Indices, chunks
from models.ngram.hashing import WINDOW
from models.ngram.scorer import SCALE_UNIT, Scorer
from models.ngram.skimming import BLANK, BLOCK, Skim, heading_length

# The lengths of a stretch, in blocks: from a text message to a letter.
LENGTHS = np.array([2, 4, 8, 16])
# A run of blanks, or the rest of an endless word. Either could push real words out of a stretch.
_FILLER = re.compile(r"(\s)\s{7,}|(\w{40})\w+")
# In characters. A stretch of ordinary words is shorter, and is spared the search for filler.
_SUSPICIOUS_LENGTH = 1500


@frozen
class Stretch:
    """A span of a mail's readable content."""

    email: Email
    span: slice

    def alone(self) -> Email:
        return excerpt(self.email, self.span)


def excerpt(email: Email, span: slice) -> Email:
    """The mail as if that span were all of its body. The sender and the subject stay."""
    heading = email.content[: min(heading_length(email), span.start)]
    body = email.content[span]
    if len(body) > _SUSPICIOUS_LENGTH:
        body = _FILLER.sub(r"\1\2", body)
    return Email(heading + body, email.headers)


def ending(email: Email) -> Email:
    """A long mail with only the end of its body, none of which is scored with its start."""
    start = max(WINDOW, len(email.content) - WINDOW)
    return Email(email.content[: heading_length(email)] + email.content[start:], email.headers)


def shown(skims: Sequence[Skim]) -> dict[int, Stretch]:
    """What a mail shows when it is opened, by its number, if its asides were scored with it."""
    mails = {i: each.email for i, each in enumerate(skims) if each.email.headers}
    ends = {i: mail.content.find(END_OF_BODY, 0, WINDOW) for i, mail in mails.items()}
    return {i: Stretch(mails[i], slice(0, end)) for i, end in ends.items() if end > 0}


def spammiest(skims: Sequence[Skim], scorer: Scorer, spam: int, least: float) -> dict[int, Stretch]:
    """Each text's worst stretch, by the text's number, if its promise is above `least`.

    The promise is about what the stretch's words alone add to the log odds of spam.
    """
    numbers = [i for i, each in enumerate(skims) if len(each.words) > LENGTHS[0]]
    found: dict[int, Stretch] = {}
    for chunk in chunks(numbers, [skims[i].words.size for i in numbers]):
        best = zip(chunk, *_best_blocks([skims[i] for i in chunk], scorer, spam), strict=True)
        for i, first, end, promise in best:
            if promise > least:
                email, starts = skims[i].email, skims[i].starts
                stop = int(starts[end]) if end < len(starts) else len(email.content)
                found[i] = Stretch(email, slice(int(starts[first]), stop))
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
    is_word = buckets != BLANK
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
