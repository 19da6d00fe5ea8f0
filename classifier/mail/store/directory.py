"""A store's directory: where it is, and what is in it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from classifier import files
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.files import PathLike
from classifier.mail.store import database, locking, ownership, snapshot

# Short, because after it we only look again whether another process has created the store.
_CREATE_TIMEOUT_SECONDS = 0.05


class StoreDirectory:
    """The files of the store in `directory`, by default in the platform's data directory."""

    def __init__(self, directory: PathLike | None = None) -> None:
        if directory is None:
            import platformdirs

            directory = platformdirs.user_data_dir("classifier", appauthor=False)
        self.path = Path(os.path.expanduser(directory))
        self.database = self.path / "mail.db"
        self.model = self.path / "model"
        #: Exists from the start of background training until it has ended well.
        self.attempt = self.path / "training"
        self._lock = self.path / "lock"

    def create(self) -> None:
        """Make an empty store that only its owner can read, unless there is one."""
        while not self.database.exists():
            self._check_unused()
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            # A directory that holds other things, such as a home, is not ours to close.
            if not any(self.path.iterdir()) and os.access(self.path, os.W_OK):
                self.path.chmod(0o700)
            with self.training_lock(_CREATE_TIMEOUT_SECONDS) as locked:
                if locked and not self.database.exists():
                    self.model.unlink(missing_ok=True)
                    database.create(self.database)

    def touch(self, path: Path) -> None:
        """Make an empty file that only the store's owner can read, unless there is one."""
        with suppress(FileExistsError):
            ownership.create(path).close()

    def _check_unused(self) -> None:
        """Raise IllegalArgumentException if one of our names is taken by someone else's file."""
        for path, start in [(self.model, b"Classifier: inbox "), (self._lock, b"SQLite format")]:
            with suppress(FileNotFoundError), path.open("rb") as file:
                if file.read(len(start)) not in (start, b""):
                    raise IllegalArgumentException(
                        Advice(
                            f"{path}: the store needs this name",
                            "give {} a directory of its own",
                            Setting("directory"),
                        )
                    )

    @contextmanager
    def training_lock(self, timeout: float) -> Iterator[bool]:
        """Take the lock on writing the model. Yields False after `timeout` seconds."""
        with locking.exclusive(self._lock, timeout) as locked:
            if locked:
                # A killed trainer's draft may hold what has been forgotten since.
                files.remove_drafts(self.path)
                snapshot.draft_of(self.model).unlink(missing_ok=True)
            yield locked
