"""The learned mail, in SQLite. Readers never wait for a writer, and a commit survives any kill."""

import errno
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path

from classifier.errors import IllegalArgumentException
from classifier.mail.store.stored_mail import StoredMail
from classifier.readers.record import Record

FORMAT = 1
LABELS = ("ham", "spam")

# A writer holds the database for one batch at a time, so this long a wait means trouble.
_WRITER_TIMEOUT_SECONDS = 30.0
# Short, because a delivery is waiting.
_READER_TIMEOUT_SECONDS = 0.5
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE mail (
        serial INTEGER PRIMARY KEY,  -- The number of the change that gave it its label.
        identity BLOB NOT NULL UNIQUE,
        label TEXT NOT NULL,
        correction INTEGER NOT NULL,
        sent INTEGER NOT NULL,
        size INTEGER NOT NULL,
        packed BLOB NOT NULL
    );
    CREATE INDEX by_worth ON mail (label, correction, sent, size);
    CREATE INDEX by_label ON mail (label, identity);
    CREATE TABLE counter (changes INTEGER NOT NULL);
    INSERT INTO counter VALUES (0);
    PRAGMA journal_mode = WAL;
"""


class Store:
    """An open database of mail."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._db = connection
        try:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version == 0:
                raise sqlite3.DatabaseError("it has no format version")
            if version != FORMAT:
                raise IllegalArgumentException(
                    f"{path}: this release reads store format {FORMAT}, not {version}; upgrade it"
                )
        except BaseException:
            connection.close()
            raise

    def close(self) -> None:
        self._db.close()

    def label_of(self, identity: bytes) -> str | None:
        """The label that the mail was learned with, if any."""
        rows = self._db.execute("SELECT label FROM mail WHERE identity = ?", [identity]).fetchall()
        return rows[0][0] if rows else None

    def counts(self) -> Counter[str]:
        """Label -> the number of mails."""
        return Counter(dict(self._db.execute("SELECT label, count(*) FROM mail GROUP BY label")))

    def changes(self) -> int:
        """How many times a mail was ever learned, moved or forgotten."""
        return int(self._db.execute("SELECT changes FROM counter").fetchall()[0][0])

    def serials_after(self, change: int) -> list[int]:
        """The mails that were learned after that change, in order."""
        return self._serials("WHERE serial > ? ORDER BY serial", change)

    def serials(self) -> list[int]:
        """Every mail, in an order that does not depend on when it was learned."""
        return self._serials("ORDER BY identity")

    def sample(self, label: str, size: int, seed: int) -> list[int]:
        """Up to `size` mails of a label, which differ with the seed."""
        start = zlib.crc32(str(seed).encode()).to_bytes(4)
        query = "WHERE label = ? AND identity {} ? ORDER BY identity LIMIT ?"
        found = self._serials(query.format(">="), label, start, size)
        return found + self._serials(query.format("<"), label, start, size - len(found))

    def records(self, serials: Iterable[int]) -> Iterator[Record]:
        """Those of the mails that are still there."""
        query = "SELECT label, packed FROM mail WHERE serial = ?"
        for serial in serials:
            for label, packed in self._db.execute(query, [serial]).fetchall():
                yield Record(f"stored mail {serial}", label, zlib.decompress(packed))

    def add(self, batch: Iterable[tuple[StoredMail, str]], corrections: bool) -> Counter[str]:
        """Store labelled mails, all or none. Counts them as "new", "moved" or "known"."""
        tally: Counter[str] = Counter()
        with self._transaction():
            serial = self.changes()
            for (identity, sent, packed), label in batch:
                old = self.label_of(identity)
                tally["known" if old == label else "moved" if old else "new"] += 1
                if old != label:
                    serial += 1
                    row = serial, identity, label, corrections or bool(old), sent, len(packed)
                    self._db.execute("REPLACE INTO mail VALUES (?,?,?,?,?,?,?)", [*row, packed])
            self._db.execute("UPDATE counter SET changes = ?1 WHERE changes != ?1", [serial])
        return tally

    def remove(self, identities: Iterable[bytes]) -> int:
        """Erase these mails, and return how many of them were there."""
        with self._transaction():
            rows = [(identity,) for identity in identities]
            removed = self._db.executemany("DELETE FROM mail WHERE identity = ?", rows).rowcount
            self._db.execute("UPDATE counter SET changes = changes + ?", [removed])
        # The write-ahead log holds the text too, until it is emptied.
        if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading it, so the text remains")
        return removed

    def trim(self, max_mails: int, max_bytes: int) -> int:
        """Drop mail until the rest fits: the commoner label's oldest, corrections last.

        A correction that was just made always stays.
        """
        with self._transaction():
            count, size = self._db.execute("SELECT count(*), total(size) FROM mail").fetchone()
            if count <= max_mails and size <= max_bytes:
                return 0
            counts = self.counts()
            query = (
                "SELECT serial, size FROM mail WHERE label = ? AND NOT (correction AND serial = ?) "
                "ORDER BY correction, sent LIMIT 1"
            )
            while counts.total() > max_mails or size > max_bytes:
                label = max(LABELS, key=counts.__getitem__)
                oldest = self._db.execute(query, [label, self.changes()]).fetchall()
                if not oldest:
                    break
                ((serial, freed),) = oldest
                self._db.execute("DELETE FROM mail WHERE serial = ?", [serial])
                counts[label] -= 1
                size -= freed
        return int(count - counts.total())

    def _serials(self, clause: str, *values: object) -> list[int]:
        return [row[0] for row in self._db.execute(f"SELECT serial FROM mail {clause}", values)]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


def create(path: Path) -> None:
    """Make an empty database, whole or not at all. Only one process at a time may call this."""
    draft = path.with_name(f".{path.name}.new")
    for file, ending in product((path, draft), ("", "-wal", "-shm", "-journal")):
        file.with_name(file.name + ending).unlink(missing_ok=True)
    draft.touch(0o600)  # SQLite gives its other files the same permissions.
    with _explained(path), closing(sqlite3.connect(draft)) as connection:
        connection.executescript(_SCHEMA)
    draft.replace(path)


def connect(path: Path) -> Store:
    """Open the database for reading only, for any thread. Raises sqlite3.Error."""
    try:
        return Store(_connection(path, "mode=ro", _READER_TIMEOUT_SECONDS), path)
    except sqlite3.OperationalError:
        # On a full or read-only disk SQLite cannot make its lock file, and nobody is writing.
        return Store(_connection(path, "immutable=1", _READER_TIMEOUT_SECONDS), path)


@contextmanager
def reading(path: Path) -> Iterator[Store]:
    """The database, for reading. Raises OSError or IllegalArgumentException."""
    with _explained(path), closing(connect(path)) as store:
        yield store


@contextmanager
def writing(path: Path) -> Iterator[Store]:
    """The database, for writing. Raises OSError or IllegalArgumentException."""
    with (
        _explained(path),
        closing(_connection(path, "mode=rw", _WRITER_TIMEOUT_SECONDS)) as connection,
    ):
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL")
        yield Store(connection, path)


def _connection(path: Path, mode: str, timeout: float) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{mode}"
    return sqlite3.connect(
        address, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        cure = "check the disk's space and the permissions, and try again"
        raise OSError(errno.EIO, f"{error}; {cure}", os.fspath(path)) from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise IllegalArgumentException(
            f"{path}: the store is damaged ({error}); restore it, or remove it and learn again"
        ) from error
