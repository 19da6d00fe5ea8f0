"""The inbox filter's figures, and the mail that they are measured on."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import hosted_corpus
from classifier import readers
from classifier.mail import Inbox
from classifier.mail.store.stored_mail import raw_mail, to_stored
from classifier.readers import Record

#: A label and a raw mail.
Mail = tuple[str, bytes]
#: The mail to learn, and the mail that comes later.
Halves = tuple[list[Mail], list[Mail]]


def mails(folder: Path) -> list[Mail]:
    """The labelled mails in a folder with `ham` and `spam` in it."""
    return [(path.parent.name, path.read_bytes()) for path in sorted(folder.glob("*/*"))]


def hosted(work: Path) -> Halves:
    """The SpamAssassin corpus in a workspace, as a hosted mailbox would deliver it today."""
    folder = hosted_corpus(work / "tasks")
    return mails(folder / "train"), mails(folder / "test")


def enron(work: Path, number: int) -> Halves:
    """One of the Enron tasks in a workspace, in the order of its time."""
    train, test = (
        [(each.true_label(), raw_mail(each)) for each in readers.read(path)]
        for path in (work / f"tasks/enron{number}/{half}.csv" for half in ("train", "test"))
    )
    return train, test


def by_date(labelled: Sequence[Mail]) -> Halves:
    """The older half and the newer half."""
    ordered = sorted(labelled, key=lambda mail: to_stored(mail[1]).sent)
    return ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]


def learned(store: Path, training: Sequence[Mail]) -> Path:
    """A new store that has learned the mails."""
    Inbox(store).learn(Record("", label, raw) for label, raw in training)
    return store
