"""What we say about a mail, on SpamAssassin's scale."""

from __future__ import annotations

from attrs import evolve, frozen

from classifier.mail.store.cutoffs import Cutoffs
from classifier.mail.store.senders import Rule

REQUIRED = 5.0
# Exim compares the printed score, so what is not spam must print as less than 5.0.
_BELOW_REQUIRED = 4.9
_MAX_SCORE = 50.0
# The scores of a mail that the user has labelled.
_LEARNED = {"ham": -5.0, "spam": 15.0}


@frozen
class Verdict:
    """`label` is "ham", "unsure" or "spam". `trouble` says why a mail could not be scored."""

    label: str
    score: float
    learned: bool = False
    trouble: str = ""
    #: What overruled the model: a sender's `Rule`, or "like_learned" for a correction's lookalike.
    rule: str = ""

    @classmethod
    def of_odds(cls, log_odds: float, cutoffs: Cutoffs) -> Verdict:
        """The spam cut-off scores 5.0, and each further point multiplies the odds by e."""
        score = max(-_MAX_SCORE, min(REQUIRED + log_odds - cutoffs.spam, _MAX_SCORE))
        score = round(score, 1) + 0.0  # Never "-0.0".
        if log_odds >= cutoffs.spam:
            return cls("spam", score)
        return cls("ham" if log_odds < cutoffs.ham else "unsure", min(score, _BELOW_REQUIRED))

    @classmethod
    def of_learned(cls, label: str) -> Verdict:
        """For a mail that is in the store."""
        return cls(label, _LEARNED[label], learned=True)

    @classmethod
    def of_rule(cls, label: str, rule: str) -> Verdict:
        """For a mail whose verdict follows from what the user has said of other mail."""
        return cls(label, _LEARNED[label], rule=rule)

    @classmethod
    def unscored(cls, trouble: str = "") -> Verdict:
        """For a mail that no model has looked at."""
        return cls("unsure", 0.0, trouble=trouble)

    def under(self, rule: Rule | None) -> Verdict:
        """The verdict once the sender's rule is applied."""
        if rule in (Rule.ALLOWED, Rule.BLOCKED):
            return Verdict.of_rule("ham" if rule is Rule.ALLOWED else "spam", rule)
        if rule is Rule.CORRESPONDENT and self.is_spam:
            return evolve(self, label="unsure", score=_BELOW_REQUIRED, learned=False, rule=rule)
        return self

    @property
    def is_spam(self) -> bool:
        return self.label == "spam"

    @property
    def tests(self) -> str:
        """The verdict as SpamAssassin's list of rule names."""
        return ",".join(filter(None, [self.label, "learned" * self.learned, self.rule])).upper()
