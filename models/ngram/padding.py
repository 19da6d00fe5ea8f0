"""The defence against innocent text around a spam: a part of a text may overrule the whole."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from models.ngram import prepared
from models.ngram.features import Features, Floats, Indices
from models.ngram.hashing import featurise
from models.ngram.prepared import Input, Prepared
from models.ngram.scorer import Scorer, for_every_label, lead
from models.ngram.stretches import Stretch, spammiest
from models.ngram.views import WHOLE

# All of these are log odds of spam.
# An opening is marked down by at least this much.
MIN_HANDICAP = 2.2
# A stretch is marked down by this much, since it is the worst of many.
STRETCH_HANDICAP = 0.5
# A stretch must be above at least this to overrule the whole.
MIN_ALARM = 3.0
# However many hams hold a stretch above this, it overrules. They are probably mislabelled.
MAX_ALARM = 5.0
# A text above this is past any cut-off already, and its stretches are not looked at.
SURE = 8.0
# A stretch whose words promise less than this all but never reaches MIN_ALARM, and is not scored.
MIN_PROMISE = 1.0

# The share of innocent texts whose worst stretch is trained on too.
DECOY_SHARE = 0.1


@frozen(eq=False)
class Reading:
    """What some texts score, as wholes and in parts."""

    #: The scores by text, opening and label.
    openings: Floats
    #: A text's number -> its worst stretch, and that stretch's scores by label.
    stretches: dict[int, tuple[Stretch, Floats]]


@frozen(eq=False)
class Decision:
    """The scores that count, by text and label, and the part of each text that they rest on."""

    scores: Floats
    #: For each text, the opening that decided unless a stretch did. WHOLE is all of it.
    openings: Indices
    #: A text's number -> the stretch that decided.
    stretches: dict[int, Stretch]

    def features(self, number: int, whole: Features) -> Features | None:
        """The features of the part that decided for a text. None if the `whole` did."""
        if number in self.stretches:
            return next(featurise([self.stretches[number].alone()]))
        return None if self.openings[number] == WHOLE else whole.opening(self.openings[number])


@frozen
class Guard:
    """Picks the part of each text that counts. Where no label means spam, that is the whole."""

    spam: int | None
    #: The log odds by which an opening is marked down.
    handicap: float = MIN_HANDICAP
    #: The log odds above which a stretch counts. None if stretches are not looked at.
    alarm: float | None = MIN_ALARM
    #: Whether each label's score stands alone, as its log odds against all the rest.
    one_against_rest: bool = False

    def fitted(self, held_out: Reading, labels: Indices) -> Guard:
        """The keenest guard that would have turned no held-out example wrongly into spam."""
        if self.spam is None:
            return self
        odds = self._log_odds(held_out.openings)
        spared = (labels != self.spam) & (odds[:, WHOLE] <= 0)
        alarms = [float(self._log_odds(s)) for i, (_, s) in held_out.stretches.items() if spared[i]]
        alarm = min(max([MIN_ALARM, *alarms]), MAX_ALARM)
        return evolve(self, handicap=float(odds[spared].max(initial=MIN_HANDICAP)), alarm=alarm)

    def needed(self, scores: Floats) -> Floats:
        """Of scores by text, opening and label, the openings that this guard looks at."""
        return scores[:, WHOLE:].copy() if self.spam is None else scores

    def stretches(
        self, scorer: Scorer, points: Sequence[Input], wholes: Floats
    ) -> dict[int, tuple[Stretch, Floats]]:
        """The stretches that might overrule these scores of whole texts, as in a Reading."""
        if self.spam is None or self.alarm is None:
            return {}
        unsure = np.flatnonzero(self._log_odds(wholes) < SURE).tolist()
        skims = prepared.skims([points[i] for i in unsure])
        found = spammiest(skims, scorer, self.spam, MIN_PROMISE)
        batches = featurise([stretch.alone() for stretch in found.values()])
        scores = (row for each in batches for row in for_every_label(scorer.scores(each)[:, WHOLE]))
        return {unsure[i]: (stretch, next(scores)) for i, stretch in found.items()}

    def decide(self, reading: Reading) -> Decision:
        """Let the spammiest part of each text overrule it, if it is spam even when marked down."""
        wholes = reading.openings[:, WHOLE]
        if self.spam is None:
            return Decision(wholes, np.full(len(wholes), WHOLE), {})
        odds = self._log_odds(reading.openings)
        padded = odds.max(axis=1) - self.handicap > np.maximum(odds[:, WHOLE], 0)
        openings = np.where(padded, odds.argmax(axis=1), WHOLE)
        towards_spam = np.where(np.arange(wholes.shape[1]) == self.spam, 1, -1)
        scores = reading.openings[np.arange(len(wholes)), openings]
        scores -= self.handicap * padded[:, None] * towards_spam
        stretches = {}
        if self.alarm is not None and reading.stretches:
            numbers = np.array(list(reading.stretches))
            own = np.array([each for _, each in reading.stretches.values()])
            bar = np.maximum(self._log_odds(scores[numbers]) + STRETCH_HANDICAP, self.alarm)
            wins = self._log_odds(own) > bar
            scores[numbers[wins]] = own[wins] - STRETCH_HANDICAP * towards_spam
            stretches = {i: reading.stretches[i][0] for i in numbers[wins].tolist()}
        return Decision(scores, openings, stretches)

    def _log_odds(self, scores: Floats) -> Floats:
        """The log odds of spam, from scores by label (the last axis)."""
        assert self.spam is not None
        return scores[..., self.spam] if self.one_against_rest else lead(scores, self.spam)


def decoys(
    points: Sequence[Prepared], labels: Indices, spam: int, scorer: Scorer
) -> dict[int, Features]:
    """The stretches of innocent texts that look most like spam, by the number of their text.

    Trained on as hard negatives, they teach that a ham's advert or disclaimer is no padded spam.
    """
    innocent = np.flatnonzero(labels != spam).tolist()
    found = spammiest([points[i].skim for i in innocent], scorer, spam, 0)
    worst = sorted(found, key=lambda i: -found[i].promise)[: int(DECOY_SHARE * len(innocent))]
    rows = prepared.rows([found[i].alone() for i in worst])
    return {innocent[i]: row for i, row in zip(worst, rows, strict=True)}
