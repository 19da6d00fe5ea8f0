"""A store as a judge sees it: read only, always current, and never waiting for a writer."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from classifier.errors import IllegalArgumentException
from classifier.mail.store import database, snapshot
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.snapshot import Snapshot


class View:
    """Keeps a database and its model open until they are replaced. Threads may share one."""

    def __init__(self, directory: StoreDirectory) -> None:
        self._directory = directory
        self._lock = threading.RLock()
        self._versions: object = None
        self._store: database.Store | None = None
        #: Whether there was a model at the last `opened`, and that model if it has been loaded.
        self.has_model = False
        self.loaded: Snapshot | None = None

    @contextmanager
    def opened(self) -> Iterator[database.Store | None]:
        """The database, for this thread alone, or None if there is no store.

        Raises OSError or IllegalArgumentException if it cannot be read.
        """
        with self._lock, database.explained(self._directory.database):
            model, mails = _stat(self._directory.model), _stat(self._directory.database)
            self.has_model = model is not None
            if model and not mails:
                raise IllegalArgumentException(
                    f"{self._directory.database}: this file is missing; restore it, or learn again"
                )
            versions = [model and (model.st_ino, model.st_mtime_ns), mails and mails.st_ino]
            if versions != self._versions or (self._store and self._store.was_migrated()):
                self.close()
                self._versions = versions
            if mails and not self._store:
                self._store = database.connect(self._directory.database)
            yield self._store

    def model(self) -> Snapshot | None:
        """The model, if there is one. Raises OSError or IllegalArgumentException."""
        with self._lock:
            self.loaded = self.loaded or snapshot.load(self._directory.model)
            return self.loaded

    def sketches(self, after: int, most: int) -> list[tuple[str, bytes]]:
        """As `Mails.sketches`, from the database that was last opened."""
        with self._lock, database.explained(self._directory.database):
            return self._store.mails.sketches(after, most) if self._store else []

    def close(self) -> None:
        with self._lock:
            if self._store:
                self._store.close()
            self._store = self.loaded = None


def _stat(path: Path) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return os.stat(path)
    return None
