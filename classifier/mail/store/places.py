"""Where each mail lay at the last look, so that nothing is fetched twice and moves are seen."""

import sqlite3
from collections.abc import Iterable

from classifier.mail.store.standing import Place

_SELECT = "SELECT name, key, identity, side, seen, ours FROM place JOIN folder ON folder = id"
_FOLDER = "(SELECT id FROM folder WHERE name = ?)"


class Places:
    """The tables `folder` and `place`. A folder goes by a name that no other account has."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def folders(self) -> dict[str, tuple[str, str | None]]:
        """Each folder's name -> its account, and its version at the last look."""
        rows = self._db.execute("SELECT name, account, version FROM folder")
        return {name: (account, version) for name, account, version in rows}

    def note_folder(self, name: str, account: str, version: str | None) -> None:
        self._db.execute(
            "INSERT INTO folder (name, account, version) VALUES (?1, ?2, ?3) "
            "ON CONFLICT (name) DO UPDATE SET account = ?2, version = ?3",
            [name, account, version],
        )

    def drop_folder(self, name: str) -> None:
        self._db.execute(f"DELETE FROM place WHERE folder = {_FOLDER}", [name])
        self._db.execute("DELETE FROM folder WHERE name = ?", [name])

    def in_folder(self, name: str) -> dict[str, Place]:
        """Each key -> its place."""
        rows = self._db.execute(f"{_SELECT} WHERE name = ?", [name])
        return {row[1]: Place._make(row) for row in rows}

    def count(self, name: str) -> int:
        query = f"SELECT count(*) FROM place WHERE folder = {_FOLDER}"
        return int(self._db.execute(query, [name]).fetchall()[0][0])

    def count_filed(self) -> int:
        """How many mails lie unseen in Junk by our own verdict."""
        query = "SELECT count(*) FROM place WHERE side = 'spam' AND ours AND NOT seen"
        return int(self._db.execute(query).fetchall()[0][0])

    def of_mail(self, identity: bytes) -> list[Place]:
        rows = self._db.execute(f"{_SELECT} WHERE identity = ?", [identity])
        return list(map(Place._make, rows))

    def put(self, places: Iterable[Place]) -> None:
        """Add or update places, in folders that have been noted."""
        query = "REPLACE INTO place SELECT id, ?2, ?3, ?4, ?5, ?6 FROM folder WHERE name = ?1"
        self._db.executemany(query, places)

    def remove(self, places: Iterable[Place]) -> None:
        query = f"DELETE FROM place WHERE folder = {_FOLDER} AND key = ? AND identity IS ?"
        self._db.executemany(query, (place[:3] for place in places))
