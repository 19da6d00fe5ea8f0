"""The defence against innocent words appended to a spam: judge it by its opening."""

from __future__ import annotations

import numpy as np
from attrs import frozen

from models.ngram.alphabet import Mask
from models.ngram.features import Floats, Indices
from models.ngram.views import ZONES

# An opening must have log odds of spam above this to overrule the rest of its text.
MIN_HANDICAP = 2.2
WHOLE = ZONES - 1


@frozen
class Guard:
    """Picks how much of each text counts. Its arrays of log odds go by label, opening and text."""

    spam: int | None
    handicap: float

    @classmethod
    def fit(cls, spam: int | None, held_out: Floats, labels: Indices) -> Guard:
        """The keenest guard that would have turned no held-out example wrongly into spam."""
        if spam is None:
            return cls(None, MIN_HANDICAP)
        spared: Mask = (labels != spam) & (held_out[:, WHOLE].argmax(axis=0) != spam)
        return cls(spam, float(held_out[spam][:, spared].max(initial=MIN_HANDICAP)))

    def openings(self, odds: Floats) -> Indices:
        """For each text, the opening that decides. That is all of it, unless it looks padded."""
        if self.spam is None:
            return np.full(odds.shape[-1], WHOLE)
        spam = odds[self.spam]
        padded = spam.max(axis=0) - self.handicap > np.maximum(spam[WHOLE], 0)
        openings: Indices = np.where(padded, spam.argmax(axis=0), WHOLE)
        return openings

    def decide(self, odds: Floats) -> Floats:
        """The log odds that count, by text and label."""
        openings = self.openings(odds)
        chosen = odds[:, openings, np.arange(len(openings))].T
        handicaps = self.handicap * (openings != WHOLE)[:, None]
        decided: Floats = chosen + np.where(np.arange(len(odds)) == self.spam, -1, 1) * handicaps
        return decided
