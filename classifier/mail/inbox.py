"""What the commands do to a store: learn, forget, rebuild, and look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from attrs import frozen

from classifier.core.base import Classifier
from classifier.errors import IllegalArgumentException, one_line
from classifier.files import PathLike
from classifier.mail.store import database, snapshot
from classifier.mail.store.cutoffs import Cutoffs
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.stored_mail import identity, raw_mail
from classifier.readers import Record
from classifier.readers.parsing import delivery

if TYPE_CHECKING:
    from classifier.mail.store.training import Trainer
    from classifier.parallel import Workers

# The size bound. Full training on this many mails stays under 2 GB of memory.
MAX_MAILS = 100_000
MAX_BYTES = 2_000_000_000


@frozen
class Status:
    """What a store holds. `advice` says what it lacks, if anything."""

    ham: int
    spam: int
    cutoffs: Cutoffs | None
    advice: str


class Inbox:
    """The store in `directory`, by default in the platform's data directory.

    Methods raise OSError on trouble with the disk, and IllegalArgumentException on bad input
    and on a store that is damaged or from a later release.
    """

    def __init__(
        self,
        directory: PathLike | None = None,
        workers: Workers | None = None,
        *,
        max_mails: int = MAX_MAILS,
        max_bytes: int = MAX_BYTES,
    ) -> None:
        self._directory, self._workers = StoreDirectory(directory), workers
        self._bound = max_mails, max_bytes
        self.directory = self._directory.path
        if self.directory.exists() and not self.directory.is_dir():
            raise IllegalArgumentException(f"{self.directory}: a store is a directory; name one")

    def learn(self, records: Iterable[Record], spam_label: str | None = None) -> Counter[str]:
        """Store labelled mails and update the model. Input that fails midway changes nothing.

        Counts them as "new", "moved" or "known", and older ones that made room as "dropped".
        """
        from classifier.mail.store.staging import staged

        tally: Counter[str] = Counter()
        with staged(records, spam_label) as (count, batches):
            self._directory.create()
            with database.writing(self._directory.database) as opened:
                for batch in batches:
                    # A mail that is learned on its own is one that its reader has acted on.
                    tally += opened.add(batch, corrections=count == 1)
                tally["dropped"] = opened.trim(*self._bound)
                self._trainer(opened).refresh(count)
        return +tally

    def forget(self, records: Iterable[Record]) -> Counter[str]:
        """Erase mails from the store. Counts them as "forgotten" or "unknown"."""
        identities = {identity(delivery.original(raw_mail(record))) for record in records}
        removed = 0
        if self._directory.database.exists():
            with database.writing(self._directory.database) as opened:
                removed = opened.remove(identities)
                self._trainer(opened).refresh(removed, forgetting=removed > 0)
        return +Counter(forgotten=removed, unknown=len(identities) - removed)

    def rebuild(self) -> None:
        """Train the model afresh on the stored mail. Filters use the old one meanwhile."""
        if self._directory.database.exists():
            with database.writing(self._directory.database) as opened:
                self._trainer(opened).rebuild()

    def status(self) -> Status:
        """The counts and cut-offs. A store that does not exist yet is an empty one."""
        from classifier.mail.store.training import is_due

        counts: Counter[str] = Counter()
        if self._directory.database.exists():
            with database.reading(self._directory.database) as opened:
                counts, changes = opened.counts(), opened.changes()
        ham, spam = counts["ham"], counts["spam"]
        if lacking := [label for label in database.LABELS if not counts[label]]:
            advice = f"All mail is unsure until you learn some {' and some '.join(lacking)}."
            return Status(ham, spam, None, advice)
        try:
            current = snapshot.load(self._directory.model)
        except IllegalArgumentException as error:
            return Status(ham, spam, None, one_line(error))
        stale = current is None or is_due(current, changes - current.through)
        advice = "The model is behind the stored mail; run 'classifier rebuild'." if stale else ""
        return Status(ham, spam, current.cutoffs if current else None, advice)

    def _trainer(self, opened: database.Store) -> Trainer:
        from classifier.mail.store.training import Trainer

        return Trainer(self._directory, opened, self._workers)


def load_model(directory: PathLike | None = None) -> Classifier:
    """The store's model. Raises IllegalArgumentException if it has none yet."""
    found = StoreDirectory(directory)
    current = snapshot.load(found.model)
    if current is None:
        raise IllegalArgumentException(
            f"{found.path}: no model here yet; give 'classifier learn' some ham and some spam"
        )
    return current.model
