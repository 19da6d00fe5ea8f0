"""What we remember of an account between runs, in `imap.db`. It holds no text of any mail."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from classifier.errors import IllegalArgumentException

_FORMAT = 1
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE folders (name TEXT PRIMARY KEY, validity INTEGER NOT NULL, version TEXT NOT NULL);
    CREATE TABLE copies (
        folder TEXT, uid INTEGER, size INTEGER NOT NULL, arrived INTEGER NOT NULL,
        fingerprint BLOB NOT NULL, ours INTEGER NOT NULL, PRIMARY KEY (folder, uid)
    ) WITHOUT ROWID;
    CREATE INDEX copies_by_mail ON copies (fingerprint);
    CREATE TABLE mails (
        fingerprint BLOB PRIMARY KEY, fate TEXT NOT NULL,
        keywords INTEGER NOT NULL DEFAULT 0, sweep INTEGER
    ) WITHOUT ROWID;
    CREATE INDEX mails_by_fate ON mails (fate);
    PRAGMA user_version = {_FORMAT};
    COMMIT;
"""
# Each commit waits for the disk. Yet a long transaction would lock readers out.
_MAX_UNCOMMITTED_ROWS = 1000
_COPY = "uid, size, arrived, fingerprint, ours"


class Fate(StrEnum):
    """What has last become of a mail, in whichever folder it lies."""

    #: It was in the inbox before the account was connected.
    BACKLOG = "backlog"
    #: It has come since, and waits to be judged.
    NEW = "new"
    #: We judged it, and left it in the inbox.
    LEFT = "left"
    #: It is spam, but came with so much other spam that we moved none.
    HELD = "held"
    #: We moved it to Junk.
    MOVED = "moved"
    #: We moved it to Junk, and back again when asked to.
    UNDONE = "undone"
    #: The user or the provider put it in Junk.
    JUNKED = "junked"
    #: It has come back from Junk, and may not have left Junk yet.
    RETURNING = "returning"
    #: The user has filed it, or brought it back from Junk.
    KEPT = "kept"


class Copy(NamedTuple):
    """A mail as it lies in one folder."""

    uid: int
    size: int
    #: The server's INTERNALDATE, in seconds since 1970.
    arrived: int
    #: Knows the mail again in another folder. It is empty until the mail has been fetched.
    fingerprint: bytes = b""
    #: Whether the filter, and not a person, put it or left it there.
    ours: bool = False


class Ledger:
    """Changes last once `commit` is called, or when the ledger is closed without an error."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._committed = database, 0
        self._sql, self._many = database.execute, database.executemany

    def commit(self) -> None:
        self._database.commit()
        self._committed = self._database.total_changes

    def commit_in_time(self) -> None:
        """`commit` only if much has changed, for what a later run can find out again."""
        if self._database.total_changes - self._committed > _MAX_UNCOMMITTED_ROWS:
            self.commit()

    def recall(self, name: str) -> Any:
        """The note with this name, or None."""
        row = self._sql("SELECT json FROM notes WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def note(self, name: str, value: object) -> None:
        """Keep anything that JSON can hold."""
        self._sql("REPLACE INTO notes VALUES (?, ?)", [name, json.dumps(value)])

    def folder(self, name: str) -> tuple[int | None, str | None]:
        """The folder's UIDVALIDITY and version, as they were when it was last listed."""
        row = self._sql("SELECT validity, version FROM folders WHERE name = ?", [name]).fetchone()
        return row or (None, None)

    def uids(self, folder: str) -> set[int]:
        return {uid for (uid,) in self._sql("SELECT uid FROM copies WHERE folder = ?", [folder])}

    def update_folder(
        self, name: str, validity: int, version: str, gone: Iterable[int], new: Iterable[Copy]
    ) -> None:
        self._many("DELETE FROM copies WHERE folder = ? AND uid = ?", [(name, u) for u in gone])
        self.put(name, new)
        self._sql("REPLACE INTO folders VALUES (?, ?, ?)", [name, validity, version])

    def put(self, folder: str, copies: Iterable[Copy]) -> None:
        rows = [(folder, *copy) for copy in copies]
        self._many(f"REPLACE INTO copies (folder, {_COPY}) VALUES (?, ?, ?, ?, ?, ?)", rows)

    def copies(self, folder: str, after: int = 0) -> list[Copy]:
        """The folder's mail, in order of UID."""
        return self._copies("copies WHERE folder = ? AND uid > ?", folder, after)

    def copy(self, folder: str, uid: int) -> Copy | None:
        return next(iter(self._copies("copies WHERE folder = ? AND uid = ?", folder, uid)), None)

    def copies_of(self, folder: str, fingerprint: bytes) -> list[Copy]:
        """The copies of one mail in the folder. For b"", those that have never been fetched."""
        table = "copies INDEXED BY copies_by_mail"
        return self._copies(f"{table} WHERE fingerprint = ? AND folder = ?", fingerprint, folder)

    def with_fate(self, folder: str, fate: Fate, sweep: int | None = None) -> list[Copy]:
        """The folder's mail with this fate, or only that which one sweep has moved."""
        table = "mails CROSS JOIN copies INDEXED BY copies_by_mail USING (fingerprint)"
        where = "fate = ?1 AND folder = ?2 AND (?3 IS NULL OR sweep = ?3)"
        return self._copies(f"{table} WHERE {where}", fate, folder, sweep)

    def fate(self, fingerprint: bytes) -> Fate | None:
        row = self._sql("SELECT fate FROM mails WHERE fingerprint = ?", [fingerprint]).fetchone()
        return Fate(row[0]) if row else None

    def set_fate(self, fingerprints: Iterable[bytes], fate: Fate, sweep: int | None = None) -> None:
        self._many(
            "INSERT INTO mails (fingerprint, fate, sweep) VALUES (?1, ?2, ?3) "
            "ON CONFLICT (fingerprint) DO UPDATE SET fate = ?2, sweep = coalesce(?3, sweep)",
            [(each, fate, sweep) for each in fingerprints],
        )

    def keywords(self) -> dict[bytes, int]:
        """Fingerprint -> the bits for the keywords that the mail last had, if it ever had any."""
        return dict(self._sql("SELECT fingerprint, keywords FROM mails WHERE keywords"))

    def set_keywords(self, keywords: dict[bytes, int]) -> None:
        self._many("UPDATE mails SET keywords = ?2 WHERE fingerprint = ?1", keywords.items())

    def _copies(self, source: str, *values: object) -> list[Copy]:
        return sorted(map(Copy._make, self._sql(f"SELECT {_COPY} FROM {source}", values)))


@contextmanager
def opened(path: Path, *, scratch: bool = False) -> Iterator[Ledger]:
    """The ledger in a file that exists, or with `scratch` a copy of it that is thrown away.

    Raises OSError on trouble with the disk, and IllegalArgumentException on a damaged file.
    """
    try:
        with closing(sqlite3.connect(path)) as file, closing(sqlite3.connect(":memory:")) as copy:
            file.execute("PRAGMA fullfsync = ON")
            (version,) = file.execute("PRAGMA user_version").fetchone()
            if version > _FORMAT:
                raise IllegalArgumentException(f"{path}: a later release wrote this; upgrade")
            if not version:
                file.executescript(_SCHEMA)
            if scratch:
                file.backup(copy)
            yield Ledger(copy if scratch else file)
            file.commit()
    except sqlite3.OperationalError as error:
        raise OSError(f"{path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise IllegalArgumentException(
            f"{path}: this is damaged; remove it, and run 'classifier imap connect' again"
        ) from error
