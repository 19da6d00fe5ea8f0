"""What a classifier makes of a typed text: its verdict, its score, and the reasons for them."""

import math
from collections.abc import Sequence
from typing import Self

from attrs import frozen

from classifier import thresholds
from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.core.evidence import Evidence, Origin, Step
from classifier.errors import IllegalArgumentException
from classifier.lab import typed
from classifier.lab.counts import Counts
from classifier.labels import find_spam, ranked

# Words with a row of their own: enough for every word of an ordinary mail.
MAX_WORDS = 300
# In natural-log odds. Anything less is lost when a factor is rounded to three digits.
_NEGLIGIBLE = 0.001


@frozen
class Score:
    """The log odds of `label` over `rival`, and the log `threshold` that they must pass.

    A spam filter's are those of spam over ham; any other's, of its winner over the runner-up.
    """

    label: str
    rival: str
    log: float
    is_spam_score: bool
    threshold: float = 0.0

    @classmethod
    def of(cls, model: Classifier, email: Email) -> Self | None:
        """The model's score for the mail, or None if it gives only a label."""
        if isinstance(model, Counts):
            log, threshold = model.log_score(email), math.log(model.threshold)
            return cls(model.spam_label, model.ham_label, log, True, threshold)
        scores = model.scores(email)
        if len(scores) < 2:
            return None
        is_filter = len(scores) == 2 and find_spam(scores) is not None
        label, rival = thresholds.sides(scores)[::-1] if is_filter else ranked(scores)[:2]
        return cls(label, rival, thresholds.log_odds(scores, rival, label), is_filter)


@frozen
class Factor:
    """One reason, with the log of what it multiplies the score by, and the label it speaks for."""

    text: str
    label: str
    log: float
    origin: Origin


@frozen
class Reading:
    """A classifier's answer, with whichever of a score, factors and a path it can give."""

    email: Email
    label: str
    score: Score | None
    #: Where there is a score, these multiply to it.
    factors: list[Factor]
    path: list[Step]
    #: The part of the mail's content that the score rests on, and where that starts.
    counted: str
    start: int
    weighs_headers: bool

    @classmethod
    def of(cls, model: Classifier, text: str) -> Self:
        """Classify a word, a message, or the source of a whole mail with its headers."""
        if not text.strip():
            raise IllegalArgumentException("type or paste some text first")
        email = typed.as_email(text)
        label, score = model.classify(email), Score.of(model, email)
        reasons: Sequence[Evidence | Step] = model.explain(email) or []
        evidence = [reason for reason in reasons if isinstance(reason, Evidence)]
        path = [reason for reason in reasons if isinstance(reason, Step)]
        start, stop, _ = (model.deciding_stretch(email) or slice(None)).indices(len(email.content))
        factors = _factors(evidence, score.label if score else label)
        if score and factors:
            factors += _remainder(score, factors, len(evidence) - len(factors))
        weighs_headers = any(item.origin is Origin.HEADERS for item in evidence)
        counted = email.content[start:stop]
        return cls(email, label, score, factors, path, counted, start, weighs_headers)


def _factors(evidence: Sequence[Evidence], label: str) -> list[Factor]:
    """The heaviest words, and the reasons that are no words. A factor above 1 is for `label`."""
    return [
        Factor(item.text, item.label, item.weight * (1 if item.label == label else -1), item.origin)
        for rank, item in enumerate(evidence)
        if rank < MAX_WORDS or item.origin in (Origin.PRIOR, Origin.OTHER)
    ]


def _remainder(score: Score, listed: Sequence[Factor], unlisted: int) -> list[Factor]:
    """One factor for whatever the listed ones leave of the score, if they leave anything."""
    log = score.log - math.fsum(factor.log for factor in listed)
    if abs(log) < _NEGLIGIBLE and not unlisted:
        return []
    text = f"the lighter words, {unlisted:,} in all" if unlisted else "everything else"
    return [Factor(text, score.label if log > 0 else score.rival, log, Origin.OTHER)]
