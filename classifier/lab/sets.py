"""The lab's sets of ten mails, and how a filter does on one."""

import tomllib
from collections.abc import Sequence
from typing import Self

from attrs import frozen

from classifier import files, thresholds
from classifier.core.email import Email
from classifier.lab.counts import Counts

SETS = "sample:data/lab/sets.toml"


@frozen
class Mail:
    """A mail and its true label, `ham` or `spam`."""

    label: str
    subject: str
    body: str

    @property
    def email(self) -> Email:
        return Email(f"{self.subject}\n{self.body}")


@frozen
class Verdict:
    """What a filter made of a mail."""

    mail: Mail
    log_score: float
    label: str

    @property
    def right(self) -> bool:
        return self.label == self.mail.label


@frozen
class Trial:
    """A set's verdicts at a threshold, and the lab's two thresholds for that set."""

    threshold: float
    verdicts: list[Verdict]
    catch_all_spam: thresholds.Threshold
    lose_no_ham: thresholds.Threshold

    @classmethod
    def run(cls, model: Counts, mails: Sequence[Mail], threshold: float) -> Self:
        """Classify the mails: spam is a log score above the log `threshold`."""
        scores = [model.log_score(mail.email) for mail in mails]
        verdicts = [
            Verdict(mail, score, "spam" if score > threshold else "ham")
            for mail, score in zip(mails, scores, strict=True)
        ]
        best = thresholds.find(scores, [mail.label == "spam" for mail in mails])
        return cls(threshold, verdicts, *best)

    def total(self, label: str) -> int:
        """How many mails truly have the label."""
        return sum(verdict.mail.label == label for verdict in self.verdicts)

    def highest(self, label: str) -> float:
        """The highest log score among those."""
        return max(each.log_score for each in self.verdicts if each.mail.label == label)

    def wrong(self, label: str) -> int:
        """How many of those were given the other one."""
        return sum(each.mail.label == label and not each.right for each in self.verdicts)

    def changed_since(self, earlier: Self) -> int:
        """How many mails have another verdict than in an earlier trial of the same set."""
        pairs = zip(self.verdicts, earlier.verdicts, strict=True)
        return sum(new.label != old.label for new, old in pairs)


def load() -> dict[str, list[Mail]]:
    """The shipped sets, by name."""
    sets = tomllib.loads(files.find(SETS).read_text(encoding="utf-8"))
    return {name: [Mail(**fields) for fields in mails] for name, mails in sets.items()}
