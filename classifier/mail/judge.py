"""Giving verdicts from a store, without ever waiting for those who write to it."""

import threading
from typing import Self

from classifier.errors import one_line
from classifier.files import PathLike
from classifier.mail.store import database, snapshot
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.stored_mail import identity
from classifier.mail.verdict import Verdict
from classifier.readers import message
from classifier.readers.parsing import delivery
from classifier.thresholds import log_odds

# Larger mail is unsure. Gmail's largest, and five times Postfix's, are smaller.
MAX_SCORED = 64 * 1024 * 1024


class Judge:
    """Judges by the store in `directory` as it is at each call. Threads may share one."""

    def __init__(self, directory: PathLike | None = None) -> None:
        self._directory = StoreDirectory(directory)
        self._lock = threading.Lock()
        self._version: tuple[int, int, int] | None = None
        self._snapshot: snapshot.Snapshot | None = None
        self._store: database.Store | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._disconnect()

    def verdict(self, raw: bytes) -> Verdict:
        """The mail's verdict. Never raises: whatever goes wrong makes the mail unsure."""
        if len(raw) > MAX_SCORED:
            return Verdict.unscored(f"the mail is larger than {MAX_SCORED >> 20} MiB")
        try:
            return self._verdict(raw)
        except Exception as error:  # noqa: BLE001  No fault of ours may stop a delivery.
            return Verdict.unscored(one_line(error) or type(error).__name__)

    def _verdict(self, raw: bytes) -> Verdict:
        try:
            file = self._directory.model.stat()
        except FileNotFoundError:
            return Verdict.unscored("the store has not yet learned both ham and spam")
        mail = delivery.original(raw)
        key = identity(mail)
        with self._lock:
            version = file.st_ino, file.st_mtime_ns, file.st_size
            if version != self._version:
                self._disconnect()
                self._version, self._snapshot = version, None
            self._store = self._store or database.connect(self._directory.database)
            if label := self._store.label_of(key):
                return Verdict.of_learned(label)
            current = self._snapshot = self._snapshot or snapshot.load(self._directory.model)
        if current is None:
            return Verdict.unscored("the store has just lost its model")
        odds = log_odds(current.model.scores(message.as_email(mail)))
        return Verdict.of_odds(odds, current.cutoffs)

    def _disconnect(self) -> None:
        if self._store:
            self._store.close()
            self._store = None
