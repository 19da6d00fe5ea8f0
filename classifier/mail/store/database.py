"""Opening `mail.db`. Readers never wait for a writer, and a commit survives any kill."""

import errno
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path

from classifier.errors import IllegalArgumentException
from classifier.mail.store import ownership, schema
from classifier.mail.store.mails import Mails
from classifier.mail.store.places import Places
from classifier.mail.store.senders import Senders

# A writer holds the database for one batch at a time, so this long a wait means trouble.
_WRITER_TIMEOUT_SECONDS = 30.0
# Short, because a delivery is waiting.
_READER_TIMEOUT_SECONDS = 0.5


class Store:
    """An open database. Whoever writes to its tables does so inside a `transaction`."""

    def __init__(self, connection: sqlite3.Connection, is_old: bool = False) -> None:
        self._db, self._is_old = connection, is_old
        self.mails = Mails(connection)
        self.places = Places(connection)
        self.senders = Senders(connection)

    def close(self) -> None:
        self._db.close()

    def was_migrated(self) -> bool:
        """Whether a writer has migrated it since this reader opened it, and it must be reopened."""
        return self._is_old and self._db.execute("PRAGMA user_version").fetchall() != [(1,)]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all of the block's changes, or none."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def setting(self, name: str) -> float | None:
        """The number that was remembered under this name, if any."""
        rows = self._db.execute("SELECT value FROM setting WHERE name = ?", [name]).fetchall()
        return rows[0][0] if rows else None

    def remember(self, name: str, value: float) -> None:
        self._db.execute("REPLACE INTO setting VALUES (?, ?)", [name, value])

    def empty_log(self) -> None:
        """Empty the write-ahead log, which holds the text of deleted mail until then."""
        if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading it, so the text remains")


def create(path: Path) -> None:
    """Make an empty database, whole or not at all. Only one process at a time may call this."""
    draft = path.with_name(f".{path.name}.new")
    for file, ending in product((path, draft), ("", "-wal", "-shm", "-journal")):
        file.with_name(file.name + ending).unlink(missing_ok=True)
    ownership.create(draft).close()  # SQLite gives its other files the same owner and permissions.
    with explained(path), closing(sqlite3.connect(draft, isolation_level=None)) as connection:
        connection.executescript(schema.FORMAT_1)
        _migrate(connection)
    draft.replace(path)


def connect(path: Path) -> Store:
    """Open the database for reading only, for any thread. Raises sqlite3.Error."""
    try:
        return _reader(path, "mode=ro")
    except sqlite3.OperationalError:
        if not path.exists():  # SQLite would create an immutable database.
            raise
        # On a full or read-only disk SQLite cannot make its lock file, and nobody is writing.
        return _reader(path, "mode=ro&immutable=1")


@contextmanager
def reading(path: Path) -> Iterator[Store]:
    """The database, for reading. Raises OSError or IllegalArgumentException."""
    with explained(path), closing(connect(path)) as store:
        yield store


@contextmanager
def writing(path: Path) -> Iterator[Store]:
    """The database in today's format, for writing. Raises OSError or IllegalArgumentException."""
    with explained(path), closing(_open(path, "mode=rw", _WRITER_TIMEOUT_SECONDS)) as connection:
        connection.executescript(
            "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
        )
        if _format(connection, path) < schema.FORMAT:
            _migrate(connection)
        yield Store(connection)


def copy(path: Path, target: Path) -> None:
    """Copy any SQLite database as it is at one moment, while others write to it."""
    with (
        explained(path),
        closing(_open(path, "mode=ro", _WRITER_TIMEOUT_SECONDS)) as source,
        closing(sqlite3.connect(target)) as copied,
    ):
        source.backup(copied)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into OSError or IllegalArgumentException, with the file's name."""
    try:
        yield
    except sqlite3.OperationalError as error:
        cure = "check the disk's space and the permissions, and try again"
        raise OSError(errno.EIO, f"{error}; {cure}", os.fspath(path)) from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise IllegalArgumentException(
            f"{path}: the store is damaged ({error}); restore it, or remove it and learn again"
        ) from error


def _reader(path: Path, mode: str) -> Store:
    connection = _open(path, mode, _READER_TIMEOUT_SECONDS)
    try:
        if is_old := _format(connection, path) < schema.FORMAT:
            # A reader cannot migrate, so it gets the missing tables empty and in memory.
            connection.execute("ATTACH ':memory:' AS empty")
            for statement in schema.FORMAT_2:
                connection.execute(statement.format(db="empty"))
    except BaseException:
        connection.close()
        raise
    return Store(connection, is_old)


def _migrate(connection: sqlite3.Connection) -> None:
    """Go from format 1 to 2 in one short transaction, which touches no mail."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if connection.execute("PRAGMA user_version").fetchone() == (1,):  # Or another was first.
            for statement in schema.FORMAT_2:
                connection.execute(statement.format(db="main"))
            connection.execute("PRAGMA user_version = 2")


def _format(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version == 0:
        raise sqlite3.DatabaseError("it has no format version")
    if version > schema.FORMAT:
        raise IllegalArgumentException(
            f"{path}: this release reads store format {schema.FORMAT}, not {version}; upgrade it"
        )
    return version


def _open(path: Path, mode: str, timeout: float) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{mode}"
    return sqlite3.connect(
        address, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True
    )
