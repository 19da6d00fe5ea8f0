"""The defence against innocent text around a spam: a part of a text may overrule the whole.

Three kinds of part are tried: the text's openings, what a mail shows when it is opened, and the
stretch that reads most like spam. Each is marked down, the more so the likelier it is a fluke.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from classifier.core.email import Email
from models.ngram import prepared, stretches
from models.ngram.alphabet import extent
from models.ngram.features import Features, Floats, Indices
from models.ngram.hashing import featurise
from models.ngram.prepared import Input
from models.ngram.scorer import Scorer, for_every_label, lead
from models.ngram.stretches import Stretch
from models.ngram.views import OF_HEADERS, OPENINGS, WHOLE

# All of these are in log odds of spam.
# Each opening is marked down by its handicap. These are the least, and all grow in proportion as
# far as spares every held-out ham. A longer opening is less likely to be a fluke.
MIN_HANDICAPS = np.array([2.4, 2.4, 2.2, 2.0, 1.75, 1.55, 1.3, 1.3])
# The alarm is the highest that a held-out ham's worst stretch scored, within these bounds.
# A ham beyond them is probably mislabelled.
MIN_ALARM, MAX_ALARM = 3.0, 9.0
# A stretch counts only above the alarm or above this, so that one odd ham cannot end the defence.
MAX_THRESHOLD = 5.0
# Any other part than an opening is marked down by at least this much.
LEAST_MARKDOWN = 0.3
# A text above this is past any cut-off already, and only its openings are looked at.
SURE = 8.0
# A stretch whose words promise less than this all but never reaches MIN_ALARM, and is not scored.
MIN_PROMISE = 1.0

# A stretch is marked down by the alarm, and by 1 more for each halving below this many characters.
FULL_STRETCH = 1000
# Hams quote spammy text too, but seldom come with spammy headers. So the headers' log odds, times
# this, are taken off the markdown.
HEADER_TRUST = 6.0


@frozen(eq=False)
class Part:
    """A stretch of a text, scored as if it were all of it."""

    #: The number of its text.
    text: int
    stretch: Stretch
    #: Its scores by label, and its log odds of spam.
    scores: Floats
    odds: float
    #: What its markdown adds to the alarm. None for what a mail shows, which is no pick of many.
    doubt: float | None


@frozen(eq=False)
class Reading:
    """What some texts score: by text, opening and label, and in other parts."""

    openings: Floats
    parts: list[Part]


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

    def span(self, email: Email) -> slice | None:
        """Where the part that decided for this mail, the only text, stands in its content."""
        if self.stretches:
            span = self.stretches[0].span
        elif self.openings[0] != WHOLE:
            span = slice(0, int(OPENINGS[self.openings[0]]))
        else:
            return None
        start = extent(email.content, span.start) if span.start else 0
        return slice(start, extent(email.content, span.stop))


@frozen(eq=False)
class Guard:
    """Picks the part of each text that counts. Where no label means spam, that is the whole."""

    spam: int | None
    handicaps: Floats = MIN_HANDICAPS
    #: None if only openings are looked at.
    alarm: float | None = MIN_ALARM
    #: Whether each label's score stands alone, as its log odds against all the rest.
    one_against_rest: bool = False

    def fitted(self, held_out: Reading, labels: Indices) -> Guard:
        """The keenest guard that would have turned no held-out example wrongly into spam."""
        if self.spam is None:
            return self
        odds = self._log_odds(held_out.openings)
        spared = (labels != self.spam) & (odds[:, WHOLE] <= 0)
        alarms = [p.odds for p in held_out.parts if spared[p.text] and p.doubt is not None]
        alarm = min(max([MIN_ALARM, *alarms]), MAX_ALARM)
        growth = (odds[spared] / MIN_HANDICAPS).max(initial=1)
        # One step further, or rounding might leave the worst ham a hair above its handicap.
        return evolve(self, handicaps=np.nextafter(growth, np.inf) * MIN_HANDICAPS, alarm=alarm)

    @property
    def reads_openings(self) -> bool:
        return self.spam is not None

    def parts(self, scorer: Scorer, points: Sequence[Input], wholes: Floats) -> list[Part]:
        """The parts, beside the openings, that might overrule these scores of whole texts."""
        if self.spam is None or self.alarm is None:
            return []
        unsure = (self._log_odds(wholes) < SURE).nonzero()[0].tolist()
        skims = prepared.skims([points[i] for i in unsure])
        worst = stretches.spammiest(skims, scorer, self.spam, MIN_PROMISE)
        found = [*worst.items(), *stretches.shown(skims).items()]
        parts: list[Part] = []
        for batch in featurise([stretch.alone() for _, stretch in found]):
            by_view = scorer.by_view(batch)
            scores = for_every_label(by_view.sum(axis=1) + scorer.biases)
            headers = lead(by_view[:, OF_HEADERS].sum(axis=1), self.spam)
            for own, odds, trust in zip(scores, self._log_odds(scores), headers, strict=True):
                number, stretch = found[len(parts)]
                doubt = _doubt(stretch, trust) if len(parts) < len(worst) else None
                parts.append(Part(unsure[number], stretch, own, float(odds), doubt))
        return parts

    def decide(self, reading: Reading) -> Decision:
        """Let the spammiest part of each text overrule it, if it is spam even when marked down."""
        count, _, label_count = reading.openings.shape
        if self.spam is None:
            return Decision(reading.openings[:, WHOLE], np.full(count, WHOLE), {})
        by_opening = self._log_odds(reading.openings)
        marked_down = by_opening - self.handicaps
        keenest = marked_down.max(axis=1)
        to_beat = np.maximum(by_opening[:, WHOLE], 0)
        padded = keenest > to_beat
        openings = np.where(padded, marked_down.argmax(axis=1), WHOLE)
        towards_spam = (np.arange(label_count) == self.spam) * 2 - 1
        scores = reading.openings[np.arange(count), openings]
        scores -= (self.handicaps[openings] * padded)[:, None] * towards_spam
        to_beat, deciding = np.maximum(to_beat, keenest), {}
        for part in reading.parts:
            markdown = self._markdown(part)
            if part.odds - markdown > to_beat[part.text]:
                to_beat[part.text], deciding[part.text] = part.odds - markdown, part.stretch
                scores[part.text] = part.scores - markdown * towards_spam
        return Decision(scores, openings, deciding)

    def _markdown(self, part: Part) -> float:
        if part.doubt is None:
            return LEAST_MARKDOWN
        if self.alarm is None or part.odds <= min(self.alarm, MAX_THRESHOLD):
            return math.inf
        return max(self.alarm + part.doubt, LEAST_MARKDOWN)

    def _log_odds(self, scores: Floats) -> Floats:
        """The log odds of spam, from scores by label (the last axis)."""
        assert self.spam is not None
        return scores[..., self.spam] if self.one_against_rest else lead(scores, self.spam)


def _doubt(stretch: Stretch, header_odds: float) -> float:
    halvings = math.log2(FULL_STRETCH / (stretch.span.stop - stretch.span.start))
    return max(halvings, 0.0) - HEADER_TRUST * max(float(header_odds), 0.0)
