"""What the commands do to a store: learn, forget, train, steer, and look."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from classifier.core.base import Classifier
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.files import PathLike
from classifier.mail.status import Status, status_of
from classifier.mail.store import database, senders, snapshot
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.senders import Rule
from classifier.mail.store.standing import LABELS
from classifier.mail.store.stored_mail import identity, raw_mail
from classifier.readers import Options, Record
from classifier.readers.parsing import delivery

if TYPE_CHECKING:
    from classifier.mail.doubts import Doubt
    from classifier.mail.store.staging import Staging
    from classifier.mail.store.training import Trainer
    from classifier.mail.survey import Progress, Survey
    from classifier.parallel import Workers
    from classifier.readers.mailboxes.account import Account

# The size bound. Full training on this many mails takes about 2 GB of memory.
MAX_MAILS = 100_000
MAX_BYTES = 2_000_000_000
# A filter that may lose more than this share of ham is surely a slip, such as 0.5 for 0.5%.
_MAX_HAM_LOST = 0.1


class Inbox:
    """The store in `directory`, by default in the platform's data directory.

    Methods raise OSError on trouble with the disk, and IllegalArgumentException on bad input
    and on a store that is damaged or from a later release. With `train=False` they leave the
    model to a later call of `train`.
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
        self._max_mails, self._max_bytes = max_mails, max_bytes
        self.directory = self._directory.path
        if self.directory.exists() and not self.directory.is_dir():
            raise IllegalArgumentException(f"{self.directory}: a store is a directory; name one")

    def learn(
        self,
        records: Iterable[Record],
        spam_label: str | None = None,
        *,
        force: bool = False,
        train: bool = True,
    ) -> Counter[str]:
        """Store labelled mails and update the model. A mail that comes alone is a correction.

        Input that fails midway changes nothing, and neither does input that would relabel much
        of the store, unless it comes with `force`. The result counts the mails that are "new",
        "moved" to the other label, "known", or "held" at what the user chose before; those now
        set aside as "both", "unseen" or "deleted"; "sent" mails; and old ones "dropped" for room.
        """
        from classifier.mail.sources import stage_records

        return self._learn(lambda _, held: stage_records(held, records, spam_label), force, train)

    def learn_paths(
        self,
        paths: Sequence[PathLike],
        options: Options | None = None,
        *,
        force: bool = False,
        progress: Progress | None = None,
    ) -> Counter[str]:
        """`learn` whole accounts, folders or mail files, and remember where each mail lay."""
        from classifier.mail.sources import stage_paths

        def stage(survey: Survey, staging: Staging) -> None:
            stage_paths(survey, staging, paths, options or Options(), progress)

        return self._learn(stage, force, train=True)

    def learn_account(
        self,
        account: Account,
        *,
        force: bool = False,
        progress: Progress | None = None,
        train: bool = True,
    ) -> Counter[str]:
        """`learn` what has changed in an account's folders. A user's move is a correction."""
        return self._learn(lambda survey, _: survey.account(account, progress), force, train)

    def correct(self, raws: Iterable[bytes], label: str, *, train: bool = True) -> Counter[str]:
        """`learn` each mail as a correction to "ham" or "spam"."""
        if label not in LABELS:
            raise IllegalArgumentException(f"a mail is ham or spam, not {label!r}")

        def stage(_: Survey, staging: Staging) -> None:
            for raw in raws:
                staging.news[staging.keep(raw, "")].named = label

        return self._learn(stage, force=False, train=train)

    def forget(self, records: Iterable[Record], *, train: bool = True) -> Counter[str]:
        """Erase mails, until the user names or moves them. Counts "forgotten" and "unknown"."""
        from classifier.mail.store.training import ERASED

        identities = {identity(delivery.original(raw_mail(record))) for record in records}
        if not self._directory.database.exists():
            return +Counter(unknown=len(identities))
        tally: Counter[str] = Counter()
        with database.writing(self._directory.database) as store:
            with store.transaction():
                for each in identities:
                    standing, was_sent = store.mails.standing(each), store.senders.erase_sent(each)
                    tally["forgotten" if standing.label or was_sent else "unknown"] += 1
                    # The model may also hold a mail that was dropped to make room.
                    if not standing.forgotten:
                        store.mails.erase(each)
                        store.places.drop_mail(each)  # An earlier move must not bring it back.
                        store.remember(ERASED, store.mails.changes())
            if train:
                self._trainer(store).finish_forgetting()
            store.empty_log()
        return tally

    def train(self, hurry: bool = False) -> None:
        """Bring the model up to date. In a `hurry`, any long work goes to a background process."""
        from classifier.mail.store import background, training

        if not self._directory.database.exists():
            return
        with database.writing(self._directory.database) as store:
            if not hurry:
                self._trainer(store).refresh()
                return
            with suppress(MemoryError):  # A mail program may allow little, and the mail is stored.
                if not self._trainer(store).refresh(training.QUICK_MAILS):
                    return
        background.start(self._directory)

    def train_in_background(self) -> None:
        """Start `train` in a process of its own, unless that was tried lately. Never raises."""
        from classifier.mail.store import background

        background.start(self._directory)

    def rebuild(self, max_ham_lost: float | None = None) -> None:
        """Train the model afresh on the stored mail. Filters use the old one meanwhile.

        `max_ham_lost` is the share of ham that may be flagged. The store remembers it.
        """
        from classifier.mail.store.training import MAX_HAM_LOST

        if max_ham_lost is not None:
            if not 0 <= max_ham_lost <= _MAX_HAM_LOST:
                problem = f"a filter that loses {max_ham_lost:.0%} of ham is of no use"
                cure = f"give {{}} a share from 0 to {_MAX_HAM_LOST}, such as 0.001"
                raise IllegalArgumentException(Advice(problem, cure, Setting("max_ham_lost")))
            with self._writing() as store, store.transaction():
                store.remember(MAX_HAM_LOST, max_ham_lost)
        if self._directory.database.exists():
            with database.writing(self._directory.database) as store:
                self._trainer(store).rebuild()

    def senders(self) -> dict[str, Rule]:
        """Each allowed or blocked address or domain, and each correspondent -> their rule."""
        with self._reading() as store:
            return store.senders.listed() if store else {}

    def set_senders(
        self, allow: Iterable[str] = (), block: Iterable[str] = (), remove: Iterable[str] = ()
    ) -> None:
        """Allow, block or remove addresses and domains, all or none."""
        groups = [set(map(senders.normalised, group)) for group in (allow, block, remove)]
        allowed, blocked, removed = groups
        for who, times in Counter(who for group in groups for who in group).items():
            if times > 1:
                raise IllegalArgumentException(f"{who}: choose one of allow, block and remove")
        if unknown := sorted(removed - self.senders().keys()):
            raise IllegalArgumentException(f"{unknown[0]}: this is not among the store's senders")
        with self._writing() as store, store.transaction():
            for who in removed:
                store.senders.remove(who)
            for who in allowed | blocked:
                store.senders.set_rule(who, Rule.ALLOWED if who in allowed else Rule.BLOCKED)

    def backup(self, path: PathLike) -> None:
        """Write a whole copy as a tar archive, also while the store is in use."""
        from classifier.mail.store import backup

        backup.write(self._directory, Path(os.path.expanduser(path)))

    def status(self) -> Status:
        """The counts, cut-offs and estimates. A store that does not exist yet is an empty one."""
        with self._reading() as store:
            return status_of(self._directory, store)

    def doubts(self, top: int | None = None) -> list[Doubt]:
        """The stored mails whose labels are likeliest to be wrong, likeliest first."""
        from classifier.mail import doubts

        current = snapshot.load(self._directory.model)
        if current and not current.trained_at:  # The first release kept no scores.
            self.rebuild()
        with self._reading() as store:
            return doubts.of_store(store, top) if store else []

    def _learn(
        self, stage: Callable[[Survey, Staging], None], force: bool, train: bool
    ) -> Counter[str]:
        from classifier.mail.store import filing
        from classifier.mail.store.staging import Staging
        from classifier.mail.survey import Survey

        with closing(Staging()) as staging:
            with self._reading() as known:
                survey = Survey(known, staging, self._max_mails)
                stage(survey, staging)
                survey.finish(force)
                if known and not force:
                    filing.check(known, staging)
            with self._writing() as store:
                tally = filing.file(store, staging)
                with store.transaction():
                    tally["dropped"] = store.mails.trim(self._max_mails, self._max_bytes)
        if train:  # A mail program may be waiting for a correction.
            self.train(hurry=any(news.named for news in staging.news.values()))
        return +tally

    @contextmanager
    def _reading(self) -> Iterator[database.Store | None]:
        if self._directory.database.exists():
            with database.reading(self._directory.database) as store:
                yield store
        else:
            yield None

    @contextmanager
    def _writing(self) -> Iterator[database.Store]:
        self._directory.create()
        with database.writing(self._directory.database) as store:
            yield store

    def _trainer(self, store: database.Store) -> Trainer:
        from classifier.mail.store.training import Trainer

        return Trainer(self._directory, store, self._workers)


def load_model(directory: PathLike | None = None) -> Classifier:
    """The store's model. Raises IllegalArgumentException if it has none yet."""
    found = StoreDirectory(directory)
    current = snapshot.load(found.model)
    if current is None:
        raise IllegalArgumentException(
            f"{found.path}: no model here yet; give 'classifier learn' some ham and some spam"
        )
    return current.model
