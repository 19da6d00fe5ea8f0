"""A mailbox replayed by date, with a nightly `learn`, for users of different habits."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.inbox import Halves, Mail, by_date, enron, hosted
from benchmarks.measure import print_table
from classifier.mail import Inbox, Judge, stamp

NO_LEARNING, MOVES, DELETES, NEVER_LOOKS = HABITS = (
    "No nightly learning",
    "Moves mistakes",
    "Deletes missed spam",
    "Never looks",
)
_NIGHTS = 15
_FOLDERS = {"ham": "", "spam": ".Junk"}


def habits(work: Path) -> None:
    train, test = hosted(work)
    mailboxes = {"hosted": by_date(train + test), "enron1": enron(work, 1)}
    print_table(
        ["Mailbox", "Habit", "Spam missed", "`status` foretold", "Ham flagged", "foretold"],
        ([name, *row] for name, halves in mailboxes.items() for row in rows(work / name, halves)),
    )


def rows(work: Path, halves: Halves) -> Iterator[list[str]]:
    """For each habit, the mistakes on the later mail, and what `status` expected on average."""
    old, new = halves
    totals = Counter(label for label, _ in new)
    for habit in HABITS:
        home = work / "home"
        shutil.rmtree(home, ignore_errors=True)
        for number, (label, raw) in enumerate(old):
            _deliver(home, label, f"old{number}", raw, seen=True)
        mistakes, missed, flagged = _replay(home, new, habit)
        yield [
            habit,
            f"{mistakes['spam']} of {totals['spam']:,}",
            f"{missed * totals['spam']:.0f}",
            f"{mistakes['ham']} of {totals['ham']:,}",
            f"{flagged * totals['ham']:.0f}",
        ]


def _replay(home: Path, new: Sequence[Mail], habit: str) -> tuple[Counter[str], float, float]:
    """Mail comes by day and is learned at night. The user deals with it only the next day."""
    inbox = Inbox(home / "store")
    mistakes: Counter[str] = Counter()
    estimates = []
    yesterday: list[tuple[str, str, Path]] = []
    per_day = len(new) // _NIGHTS + 1
    with Judge(inbox.directory) as judge:
        for start in range(0, len(new), per_day):
            if start == 0 or habit != NO_LEARNING:
                inbox.learn_paths([home / "Maildir"])
            estimates.append(inbox.status().cutoffs)
            for label, filed, file in yesterday:
                _deal_with(home, habit, label, filed, file)
            yesterday = []
            for number, (label, raw) in enumerate(new[start : start + per_day], start):
                verdict = judge.verdict(raw)
                filed = "spam" if verdict.is_spam else "ham"
                mistakes[label] += filed != label
                # Every other mail in the inbox is opened on its day, be it ham or spam.
                seen = habit != NEVER_LOOKS and filed == "ham" and number % 2 == 0
                file = _deliver(home, filed, f"new{number}", stamp(raw, verdict), seen)
                yesterday.append((label, filed, file))
    known = [each for each in estimates if each]
    return mistakes, mean(e.spam_missed for e in known), mean(e.ham_flagged for e in known)


def _deal_with(home: Path, habit: str, label: str, filed: str, file: Path) -> None:
    """Read the inbox, and put right what the habit puts right."""
    if (habit == MOVES and label != filed) or (habit in (MOVES, DELETES) and filed == "ham"):
        raw = file.read_bytes()
        file.unlink()
        if habit == MOVES or label == "ham":
            _deliver(home, label, file.name.partition(":")[0], raw, seen=True)


def _deliver(home: Path, label: str, name: str, raw: bytes, seen: bool) -> Path:
    folder = home / "Maildir" / _FOLDERS[label]
    for holder in ("cur", "new"):
        (folder / holder).mkdir(parents=True, exist_ok=True)
    file = folder / (f"cur/{name}:2,S" if seen else f"new/{name}")
    file.write_bytes(raw)
    return file
