"""Whole-process times on raw mail: all of the SpamAssassin corpus, one message, 100,000 mails."""

import os
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Command, medians, print_table
from benchmarks.peers.contenders import BOGOFILTER, NGRAM, run
from benchmarks.peers.tasks import HOSTED, LABELS, RAW_MAIL, Part, mails_in, originals

MANY = 100_000
ROUNDS = 5
_HEADER = ["Job", NGRAM.name, BOGOFILTER.name, "Times as fast"]


def report(tasks: Path) -> None:
    """The corpus as it was published, and as a hosted mailbox would have it."""
    print_table(_HEADER, (row for name in (HOSTED, RAW_MAIL) for row in _rows(tasks, name)))


def report_at_scale(tasks: Path) -> None:
    """The corpus over and over."""
    folder = _linked(list(islice(cycle(_mails(tasks, RAW_MAIL)), MANY)), tasks / "many")
    many = Part(folder, folder.with_suffix(".csv"), folder)
    ours, theirs = NGRAM.train(many, tasks / "ours"), BOGOFILTER.train(many, tasks / "theirs")
    print_table(_HEADER, [_race(f"Train on {MANY:,} mails", ours, theirs, rounds=1)])


def _mails(tasks: Path, name: str) -> list[Path]:
    halves = originals(tasks, name)
    return [path for half in halves for label in LABELS for path in mails_in(half / label)]


def _rows(tasks: Path, name: str) -> Iterator[list[object]]:
    mails = _mails(tasks, name)
    folder = _linked(mails, tasks / name / "corpus")
    corpus = Part(folder, folder.with_suffix(".csv"), folder)
    ours, theirs = tasks / name / "ours.model", tasks / name / "theirs"
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]

    jobs: dict[str, tuple[Command, Command]] = {
        "train on": (NGRAM.train(corpus, ours), BOGOFILTER.train(corpus, theirs)),
        "classify": (
            [CLASSIFIER, "classify", folder, "-m", ours],
            BOGOFILTER.score(corpus, theirs),
        ),
    }
    for verb, (us, them) in jobs.items():
        job = f"`{name}`: {verb} {len(mails):,} mails"
        yield _race(job, us, them)
        yield _race(f"{job}, one core", [*one_core, *us], them, rounds=1)
    yield _race(
        f"`{name}`: classify one mail",
        [CLASSIFIER, "classify", mails[0], "-m", ours],
        ["bogofilter", "-C", "-d", theirs, "-TT", "-I", mails[0]],
    )


def _race(job: str, ours: Command, theirs: Command, rounds: int = ROUNDS) -> list[object]:
    """Run the two in turn, so that both meet the same noise, and keep each one's median run."""
    us, them = medians([(run(ours), run(theirs)) for _ in range(rounds)])
    return [job, us, them, f"{them.seconds / us.seconds:.2f}"]


def _linked(mails: list[Path], folder: Path) -> Path:
    """A folder with a hard link to each mail, under its label."""
    for label in LABELS:
        (folder / label).mkdir(parents=True)
    for number, mail in enumerate(mails):
        (folder / mail.parent.name / f"{number:06}.eml").hardlink_to(mail)
    return folder
