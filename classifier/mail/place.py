"""A store's directory: where it is, what is in it, and who may train."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from classifier.errors import IllegalArgumentException
from classifier.files import PathLike
from classifier.mail import store

# How long to wait for another process that is creating the store, before looking again.
_MOMENT = 0.05


class Place:
    """The files of the store in `directory`, by default in the platform's data directory."""

    def __init__(self, directory: PathLike | None = None) -> None:
        if directory is None:
            import platformdirs

            directory = platformdirs.user_data_dir("classifier", appauthor=False)
        self.directory = Path(os.path.expanduser(directory))
        self.database = self.directory / "mail.db"
        self.model = self.directory / "model"
        self._lock = self.directory / "lock"

    def create(self) -> None:
        """Make an empty store that only its owner can read, unless there is one."""
        while not self.database.exists():
            self._check_unused()
            self.directory.mkdir(0o700, parents=True, exist_ok=True)
            # A directory that holds other things, such as a home, is not ours to close.
            if not any(self.directory.iterdir()) and os.access(self.directory, os.W_OK):
                self.directory.chmod(0o700)
            with self.turn(_MOMENT) as ours:
                if ours and not self.database.exists():
                    self.model.unlink(missing_ok=True)
                    store.create(self.database)

    def _check_unused(self) -> None:
        """Raise IllegalArgumentException if one of our names is taken by someone else's file."""
        for path, start in [(self.model, b"Classifier: inbox "), (self._lock, b"SQLite format")]:
            with suppress(FileNotFoundError), path.open("rb") as file:
                if file.read(len(start)) not in (start, b""):
                    raise IllegalArgumentException(
                        f"{path}: the store needs this name; give --store a directory of its own"
                    )

    @contextmanager
    def turn(self, patience: float) -> Iterator[bool]:
        """Whether the sole right to write the model came within that many seconds."""
        # SQLite's lock is portable, has a time limit, and ends with its process.
        if not self._lock.exists():
            self._lock.touch(0o600)
        with closing(sqlite3.connect(self._lock, timeout=patience, isolation_level=None)) as lock:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise OSError(f"{self._lock}: {error}") from error
                ours = False
            else:
                ours = True
                for left_by_a_kill in self.directory.glob(f".{'[0-9a-f]' * 16}.tmp"):
                    left_by_a_kill.unlink()
            yield ours
