"""The tasks, in each of the forms that the contenders read."""

import csv
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import frozen

from benchmarks.measure import hosted_corpus

RAW_MAIL = "spamassassin"
# The same mail, under the long headers of a hosted mailbox.
HOSTED = "hosted"
NAMES = ("course", "sms", "youtube", "enron1", "enron2", "enron4", RAW_MAIL)
LABELS = ("ham", "spam")
# What turns a table's text into a mail for bogofilter.
_HEADER = "Content-Type: text/plain; charset=utf-8\n\n"


@frozen
class Part:
    """Examples as published, as a `label,text` table, and as mail in `ham/` and `spam/`."""

    original: Path
    table: Path
    folder: Path

    @classmethod
    def of(cls, original: Path) -> "Part":
        """Write the form that is missing beside the original, a table or a folder."""
        part = cls(original, original.with_suffix(".csv"), original.with_suffix(""))
        if original.is_dir():
            write_table(part.table, _as_rows(original))
        else:
            for number, (label, text) in enumerate(read_table(original)):
                (part.folder / label).mkdir(parents=True, exist_ok=True)
                (part.folder / label / str(number)).write_bytes(f"{_HEADER}{text}\n".encode())
        return part

    def labels(self) -> list[str]:
        """The labels in the order of the original."""
        labels = [label for label, _ in read_table(self.table)]
        return sorted(labels) if self.original.is_dir() else labels


def originals(tasks: Path, name: str) -> tuple[Path, Path]:
    """A task's training set and test set, as published. The hosted ones are made on first use."""
    if name == HOSTED:
        hosted_corpus(tasks)
    suffix = "" if name in (RAW_MAIL, HOSTED) else ".csv"
    return tasks / name / f"train{suffix}", tasks / name / f"test{suffix}"


def mails_in(folder: Path) -> list[Path]:
    return sorted(folder.iterdir())


def read_table(path: Path) -> list[list[str]]:
    """The rows after the header."""
    csv.field_size_limit(1 << 30)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows([("label", "text"), *rows])


def _as_rows(folder: Path) -> list[tuple[str, str]]:
    """Each mail's label and text, shuffled, since fastText learns badly from sorted labels."""
    from classifier.readers.message import parse  # The peers' own processes never need this.

    mails = [(label, path) for label in LABELS for path in mails_in(folder / label)]
    random.Random(0).shuffle(mails)
    return [(label, parse(path.read_bytes()).content) for label, path in mails]
