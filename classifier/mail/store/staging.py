"""Reading all of `learn`'s input before any of it is stored, in constant memory."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import SpooledTemporaryFile

from classifier.labels import as_ham_or_spam
from classifier.mail.store.stored_mail import StoredMail, raw_mail, to_stored
from classifier.readers import Record

Batch = list[tuple[StoredMail, str]]

# Mails in one transaction: few enough that other writers never wait long.
_BATCH = 200
# Bytes held in memory before the rest goes to a temporary file.
_IN_MEMORY = 32_000_000


@contextmanager
def staged(
    records: Iterable[Record], spam_label: str | None
) -> Iterator[tuple[int, Iterator[Batch]]]:
    """The number of records, and their mails in batches, each labelled "ham" or "spam"."""
    seen: Counter[str] = Counter()
    # The file has no name, so nobody else can read it or write to it.
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        for record in records:
            label = record.true_label().strip().casefold()
            if raw := raw_mail(record):  # An empty mbox or file is no mail.
                seen[label] += 1
                pickle.dump((to_stored(raw), label), spool)
        meaning = as_ham_or_spam(seen, spam_label)
        spool.seek(0)
        pairs = (pickle.load(spool) for _ in range(seen.total()))
        labelled = ((each, meaning[label]) for each, label in pairs)
        yield seen.total(), iter(lambda: list(islice(labelled, _BATCH)), [])
