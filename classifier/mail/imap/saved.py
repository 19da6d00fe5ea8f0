"""The account that a store is connected to: its settings, its secret and its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import asdict

from classifier.errors import IllegalArgumentException
from classifier.mail.imap import ledger, secrets
from classifier.mail.imap.ledger import Ledger
from classifier.mail.imap.settings import Settings
from classifier.mail.store import locking
from classifier.mail.store.directory import StoreDirectory

# How long to wait for another sweep of the same store, such as that of a running `watch`.
_LOCK_TIMEOUT_SECONDS = 60


class SavedAccount:
    """`imap.db` and `imap.lock` in a store's directory, and the store's entry in the keyring."""

    def __init__(self, directory: Path) -> None:
        self._directory = StoreDirectory(directory)
        self._file, self._lock_file = directory / "imap.db", directory / "imap.lock"

    def create(self) -> None:
        """Make the store and an empty ledger, unless they are there."""
        self._directory.create()
        self._directory.touch(self._file)

    def settings(self) -> Settings:
        """Raises IllegalArgumentException if no account is connected."""
        if not (saved := self._recall("settings")):
            raise self._not_connected()
        return Settings(**saved)

    def secret(self) -> str:
        """The password, or a fresh token. Raises OSError."""
        if command := self.settings().command:
            return secrets.from_command(command)
        return secrets.recall(self._recall("keyring entry"))

    def check_vacant(self, settings: Settings) -> None:
        """Raise IllegalArgumentException if another account than this one is connected."""
        if self._recall("settings") and (taken := self.settings().name) != settings.name:
            raise IllegalArgumentException(
                f"{self._directory.path}: this store filters {taken}; give the other account a "
                "store of its own, or first run 'classifier imap disconnect'"
            )

    def keep(self, book: Ledger, settings: Settings, secret: str) -> None:
        """Save the settings, and put a password that was typed in the keyring."""
        earlier = book.recall("keyring entry")
        entry = None if settings.command else f"{settings.name} for {self._file.parent.resolve()}"
        if earlier and earlier != entry:
            secrets.forget(earlier)
        if entry:
            secrets.keep(entry, secret)
        book.note("keyring entry", entry)
        book.note("settings", asdict(settings))
        book.commit()

    def remove(self) -> None:
        """Forget the account and its password."""
        with self._lock():
            if entry := self._recall("keyring entry"):
                secrets.forget(entry)
            self._file.unlink()

    @contextmanager
    def ledger(self, *, scratch: bool = False) -> Iterator[Ledger]:
        """The ledger, which no other process can then have. `scratch` gives a throwaway copy."""
        with self._lock(), ledger.opened(self._file, scratch=scratch) as book:
            yield book

    @contextmanager
    def _lock(self) -> Iterator[None]:
        self._directory.touch(self._lock_file)
        with locking.exclusive(self._lock_file, _LOCK_TIMEOUT_SECONDS) as locked:
            if not locked:
                raise OSError(f"{self._directory.path}: another sweep is running; try again later")
            if not self._file.exists():  # It was disconnected while we waited.
                raise self._not_connected()
            yield

    def _recall(self, name: str) -> Any:
        if not self._file.exists():
            return None
        with ledger.opened(self._file) as book:
            return book.recall(name)

    def _not_connected(self) -> IllegalArgumentException:
        return IllegalArgumentException(
            f"{self._directory.path}: no account is connected; run 'classifier imap connect'"
        )
