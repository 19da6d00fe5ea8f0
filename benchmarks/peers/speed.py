"""Whole-process times on raw mail: all of the SpamAssassin corpus, one message, 100,000 mails."""

import os
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Command, medians, print_table
from benchmarks.peers.contenders import BOGOFILTER, FASTTEXT, NGRAM, run
from benchmarks.peers.tasks import LABELS, RAW_MAIL, Part, mails_in, originals

MANY = 100_000
ROUNDS = 5


def report(tasks: Path) -> None:
    print("Speed\n")
    header = ["Job", "ngram", "Peer", "Peer's time", "Times as fast"]
    print_table(header, _rows(tasks))


def _rows(tasks: Path) -> Iterator[list[object]]:
    halves = originals(tasks, RAW_MAIL)
    mails = [path for half in halves for label in LABELS for path in mails_in(half / label)]
    corpus = Part.of(_linked(mails, tasks / "corpus"))
    ours, theirs = tasks / "ours.model", tasks / "theirs"
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]

    job = f"Train on {len(mails):,} mails"
    train = NGRAM.train(corpus, ours)
    yield _race(job, train, BOGOFILTER.train(corpus, theirs))
    yield _race(f"{job}, one core", [*one_core, *train], BOGOFILTER.train(corpus, theirs))
    yield _race(job, train, FASTTEXT.train(corpus, tasks / "fast.model"), FASTTEXT.name, rounds=1)

    job = f"Classify {len(mails):,} mails"
    classify: Command = [CLASSIFIER, "classify", corpus.folder, "-m", ours]
    yield _race(job, classify, BOGOFILTER.score(corpus, theirs))
    yield _race(f"{job}, one core", [*one_core, *classify], BOGOFILTER.score(corpus, theirs))
    yield _race(
        "Classify one mail",
        [CLASSIFIER, "classify", mails[0], "-m", ours],
        ["bogofilter", "-C", "-d", theirs, "-TT", "-I", mails[0]],
    )

    folder = _linked(list(islice(cycle(mails), MANY)), tasks / "many")
    many = Part(folder, folder.with_suffix(".csv"), folder)
    job = f"Train on {MANY:,} mails"
    yield _race(job, NGRAM.train(many, ours), BOGOFILTER.train(many, theirs), rounds=1)


def _race(
    job: str, ours: Command, theirs: Command, peer: str = BOGOFILTER.name, rounds: int = ROUNDS
) -> list[object]:
    """Run the two in turn, so that both meet the same noise, and keep each one's median run."""
    us, them = medians([(run(ours), run(theirs)) for _ in range(rounds)])
    return [job, us, peer, them, f"{them.seconds / us.seconds:.2f}"]


def _linked(mails: list[Path], folder: Path) -> Path:
    """A folder with a hard link to each mail, under its label."""
    for label in LABELS:
        (folder / label).mkdir(parents=True)
    for number, mail in enumerate(mails):
        (folder / mail.parent.name / f"{number:06}.eml").hardlink_to(mail)
    return folder
