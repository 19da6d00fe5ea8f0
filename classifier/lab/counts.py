"""What the lab does with a ratio filter's word counts: colour a text, and poison a copy."""

import re
from collections.abc import Mapping
from typing import Protocol, Self, runtime_checkable

from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException

# Fifty times the spam of the demo filter, where the scores have long stopped moving.
MAX_POISON = 100_000
# Everyday words that the demo filter finds hammy.
PADDING = "I I've I'd my but she had said think wrote seem probably though thanks Monday Friday"

_BETWEEN_SPACES = re.compile(r"(\w(?:\S*\w)?)")


@runtime_checkable
class Counts(Protocol):
    """The part of the `ratio` classifier that the lab relies on."""

    mails: Mapping[str, float]
    holding: Mapping[str, Mapping[str, float]]
    threshold: float
    ham_label: str
    spam_label: str

    def log_score(self, email: Classifiable) -> float: ...

    @classmethod
    def from_counts(
        cls,
        mails: Mapping[str, float],
        holding: Mapping[str, Mapping[str, float]],
        threshold: float,
        spam_label: str,
    ) -> Self: ...


def colour(model: Counts, text: str) -> list[tuple[str, float | None]]:
    """The whole text in pieces, each with its log score. Spaces and punctuation have None."""
    pieces = _BETWEEN_SPACES.split(text)
    scores = {word: model.log_score(Email(word)) for word in set(pieces[1::2])}
    return [(piece, scores.get(piece)) for piece in pieces if piece]


def poison(model: Counts, spams: int, padding: str) -> Counts:
    """A copy of the filter that has learned this many more spams, each holding all the padding.

    Apart from their padding the new spams are like the old ones, so no other word's score changes.
    Raises IllegalArgumentException past MAX_POISON, or on padding with no word.
    """
    if not 0 <= spams <= MAX_POISON:
        raise IllegalArgumentException(f"the number of spams must be from 0 to {MAX_POISON:,}")
    if not spams:
        return model
    padded = _words(model, padding)
    if not padded:
        raise IllegalArgumentException("give the spammer at least one word to pad with")
    spam = model.spam_label
    total, old = model.mails[spam], model.holding[spam]
    # The new shares are stated out of the old number of spams. The filter's stand-in for a share
    # of zero depends on that number, and would otherwise move words that are not in the padding.
    new = {word: total * (old.get(word, 0) + spams) / (total + spams) for word in padded}
    holding = {**model.holding, spam: {**old, **new}}
    return model.from_counts(model.mails, holding, model.threshold, spam)


def _words(model: Counts, text: str) -> list[str]:
    """The text's words as the filter cuts them: those that it would learn from such a spam."""
    train: type = type(model)
    return list(train([Email(""), Email(text)], ["ham", "spam"]).holding["spam"])
