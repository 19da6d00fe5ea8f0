"""What the filter catches after learning folders that are small, lopsided or untidy."""

import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.inbox import Halves, Mail, enron, hosted, learned
from benchmarks.measure import print_table
from classifier.mail import Inbox, Judge

_ALL = 10**9


class Case(NamedTuple):
    """The sizes of the inbox and of Junk, and the share of each that belongs in the other."""

    inbox: int
    junk: int
    spam_in_inbox: float = 0.0
    ham_in_junk: float = 0.0


CASES = {
    "500 hams and 250 spams": Case(500, 250),
    "The same, with 5% of the inbox spam and 2.5% of Junk ham": Case(500, 250, 0.05, 0.025),
    "All training hams and 50 spams": Case(_ALL, 50),
    "All training hams and 20 spams": Case(_ALL, 20),
    "1 ham and 30 spams": Case(1, 30),
    "The training half": Case(_ALL, _ALL),
}
_COLUMNS = ["After learning", "Spam caught", "Ham flagged", "`status`: caught", "flagged"]


def drawn(train: Sequence[Mail], case: Case, seed: int) -> list[Mail]:
    """Random mails for the case's two folders, each with its folder's label."""
    shuffled = random.Random(seed).sample(train, len(train))
    hams, spams = ([raw for label, raw in shuffled if label == x] for x in ("ham", "spam"))
    strays, lost = round(case.inbox * case.spam_in_inbox), round(case.junk * case.ham_in_junk)
    inbox = spams[:strays] + hams[lost:][: case.inbox - strays]
    junk = hams[:lost] + spams[strays:][: case.junk - lost]
    return [("ham", raw) for raw in inbox] + [("spam", raw) for raw in junk]


def verdicts(store: Path, train: Sequence[Mail], test: Sequence[Mail]) -> Counter[tuple[str, str]]:
    """(true label, verdict) -> the count in `test`, from a new store that has learned `train`."""
    with Judge(learned(store, train)) as judge:
        given = judge.verdicts(raw for _, raw in test)
    return Counter((label, each.label) for (label, _), each in zip(test, given, strict=True))


def folders(work: Path) -> None:
    print_table(_COLUMNS, _rows(hosted(work), draws=5))


def other_folders(work: Path) -> None:
    rows = ([f"enron{n}", *row] for n in (1, 2, 4) for row in _rows(enron(work, n), draws=2))
    print_table(["Task", *_COLUMNS], rows)


def _rows(halves: Halves, draws: int) -> Iterator[list[str]]:
    train, test = halves
    totals = Counter(label for label, _ in test)
    for name, case in CASES.items():
        runs = []
        for seed in range(1 if case.junk == _ALL else draws):
            with tempfile.TemporaryDirectory() as store:
                found = verdicts(Path(store), drawn(train, case, seed), test)
                estimate = Inbox(store).status().cutoffs
            assert estimate is not None
            shares = [found[label, "spam"] / totals[label] for label in ("spam", "ham")]
            runs.append([*shares, 1 - estimate.spam_missed, estimate.ham_flagged])
        caught, flagged, said_caught, said_flagged = map(mean, zip(*runs, strict=True))
        lost = f"{flagged:.2%} ({flagged * totals['ham']:.1f} of {totals['ham']:,})"
        yield [name, f"{caught:.1%}", lost, f"{said_caught:.1%}", f"{said_flagged:.2%}"]
