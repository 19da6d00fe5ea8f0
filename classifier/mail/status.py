"""What a store holds, and how well it can be expected to filter."""

import shlex
from collections import Counter

from attrs import Factory, evolve, frozen

from classifier.errors import Advice, IllegalArgumentException, Setting, one_line
from classifier.mail.store import snapshot
from classifier.mail.store.cutoffs import Cutoffs
from classifier.mail.store.database import Store
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.senders import Rule
from classifier.mail.store.standing import LABELS, Aside
from classifier.scores import chance

# The share of spam that is missed, from which the user is told what would help.
_POOR_MISSED_SHARE = 0.25
# The share of a label that is doubted, from which the user is asked to look.
_NOTABLE_DOUBTED_SHARE = 0.02
# The latest mails that are looked at for signs that spam has changed, and the spams that it takes.
_RECENT_MAILS, _RECENT_SPAMS = 1000, 20


@frozen
class Status:
    """What a store holds. `advice` says what it lacks, if anything."""

    #: The mails that count as ham and as spam, including the doubted ones.
    ham: int
    spam: int
    cutoffs: Cutoffs | None
    advice: str
    #: Why mails are kept out of training -> how many.
    set_aside: dict[str, int] = Factory(dict)
    #: "allowed", "blocked" and "correspondent" -> how many senders.
    senders: dict[str, int] = Factory(dict)
    #: The strictness that the user has chosen, if any.
    max_ham_lost: float | None = None

    @property
    def outlook(self) -> str:
        """What the user can expect, as a sentence."""
        if self.cutoffs is None:
            return self.advice
        caught, flagged = min(1 - self.cutoffs.spam_missed, 0.99), self.cutoffs.ham_flagged
        one_in = int(float(f"{1 / flagged:.1g}"))
        return f"Expect it to catch about {caught:.0%} of spam, and to flag 1 ham in {one_in:,}."


def status_of(directory: StoreDirectory, store: Store | None) -> Status:
    """The status of an open store, or of one that does not exist yet."""
    from classifier.mail.store.training import MAX_HAM_LOST

    counts = store.mails.counts() if store else Counter()
    evidence = store.mails.evidence() if store else Counter()
    rules = Counter(store.senders.listed().values() if store else ())
    cutoffs = None
    if lacking := [label for label in LABELS if not evidence[label]]:
        advice = f"All mail is unsure until you learn some {' and some '.join(lacking)}."
    else:
        try:
            current = snapshot.load(directory.model)
        except IllegalArgumentException as error:
            advice = one_line(error)
        else:
            cutoffs = _with_recent_mail(current.cutoffs, store) if current and store else None
            advice = _advice(directory, cutoffs, counts, evidence)
    return Status(
        evidence["ham"],
        evidence["spam"],
        cutoffs,
        advice,
        {why.value: sum(counts[label, why] for label in LABELS) for why in Aside if why},
        {rule.value: rules[rule] for rule in Rule},
        store.setting(MAX_HAM_LOST) if store else None,
    )


def _with_recent_mail(cutoffs: Cutoffs, store: Store) -> Cutoffs:
    """The estimates, made worse if more of the latest spam seems to get through.

    Cross-validation knows only the old kinds of spam. Nobody may have labelled the new mail, so
    each one that was not called ham counts as a spam by the chance that the model gave it.
    """
    spams = missed = 0.0
    for row in store.mails.latest(_RECENT_MAILS):
        if row.delivered and row.odds is not None:
            likelihood = chance(row.odds) if row.odds >= cutoffs.ham else 0.0
            share = float(row.label == "spam") if row.correction else likelihood
            spams += share
            missed += share * (row.odds < cutoffs.spam)
    if spams < _RECENT_SPAMS:
        return cutoffs
    return evolve(cutoffs, spam_missed=max(cutoffs.spam_missed, missed / spams))


def _advice(
    directory: StoreDirectory,
    cutoffs: Cutoffs | None,
    counts: Counter[tuple[str, str]],
    evidence: Counter[str],
) -> str:
    if cutoffs is None:
        return "All mail is unsure, because there is no model; run 'classifier rebuild'."
    if any(counts[x, Aside.DOUBTED] > _NOTABLE_DOUBTED_SHARE * evidence[x] for x in LABELS):
        problem = "Some mail seems to lie in the wrong folder"
        store = Setting("directory", shlex.quote(str(directory.path)))
        return Advice(problem, "to list it, run: classifier audit {}", store)
    if cutoffs.spam_missed > _POOR_MISSED_SHARE:
        return (
            f"It will catch more once it has learned more {min(LABELS, key=evidence.__getitem__)}."
        )
    return ""
