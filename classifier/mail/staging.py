"""Reading all of `learn`'s input before any of it is stored, in constant memory."""

import pickle
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import SpooledTemporaryFile

from classifier.errors import IllegalArgumentException
from classifier.labels import find_spam
from classifier.mail.entry import Entry, entry, raw_mail
from classifier.readers import Record

Batch = list[tuple[Entry, str]]

# One transaction. Other learners get their turn between two of them.
_BATCH = 200
_IN_MEMORY = 32_000_000


@contextmanager
def staged(
    records: Iterable[Record], spam_label: str | None
) -> Iterator[tuple[int, Iterator[Batch]]]:
    """The number of records, and their entries in batches, each labelled "ham" or "spam"."""
    seen: Counter[str] = Counter()
    # The file has no name, so nobody else can read it or write to it.
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        for record in records:
            label = record.true_label().strip().casefold()
            if raw := raw_mail(record):  # An empty mbox or file is no mail.
                seen[label] += 1
                pickle.dump((entry(raw), label), spool)
        meaning = _meanings(seen, spam_label)
        spool.seek(0)
        pairs = (pickle.load(spool) for _ in range(seen.total()))
        labelled = ((each, meaning[label]) for each, label in pairs)
        yield seen.total(), iter(lambda: list(islice(labelled, _BATCH)), [])


def _meanings(labels: Collection[str], spam_label: str | None) -> dict[str, str]:
    """Each label -> "ham" or "spam". Raises IllegalArgumentException where that is a guess."""
    named = find_spam(labels, spam_label) if spam_label else None
    spam = {named, None if named and named.isdigit() else find_spam(labels)} & set(labels)
    others = set(labels) - spam
    is_usual = others <= {"ham", "0"}
    is_pair = spam and len(others) == 1 and not spam_label
    if not (named or is_usual or is_pair):
        listed = ", ".join(sorted(labels)[:20])
        raise IllegalArgumentException(f"which of {listed} means spam? Name it with --spam-label")
    return {label: "spam" if label in spam else "ham" for label in labels}
