"""Where each mail lay at the last look, so that nothing is fetched twice and moves are seen."""

import os
import sqlite3
from collections.abc import Iterable
from typing import Any

from classifier.mail.store.standing import Place

_SELECT = "SELECT name, key, identity, side, seen, ours FROM place JOIN folder ON folder = id"
_FOLDER = "(SELECT id FROM folder WHERE name = ?)"


class Places:
    """The tables `folder` and `place`. A folder goes by a name that no other account has.

    Names and keys are stored as bytes, because a file's name need not be valid Unicode.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def folders(self) -> dict[str, tuple[str, str | None]]:
        """Each folder's name -> its account, and its version at the last look."""
        rows = self._db.execute("SELECT name, account, version FROM folder")
        return {
            os.fsdecode(name): (os.fsdecode(account), version) for name, account, version in rows
        }

    def note_folder(self, name: str, account: str, version: str | None) -> None:
        self._db.execute(
            "INSERT INTO folder (name, account, version) VALUES (?1, ?2, ?3) "
            "ON CONFLICT (name) DO UPDATE SET account = ?2, version = ?3",
            [os.fsencode(name), os.fsencode(account), version],
        )

    def drop_folder(self, name: str) -> None:
        self._db.execute(f"DELETE FROM place WHERE folder = {_FOLDER}", [os.fsencode(name)])
        self._db.execute("DELETE FROM folder WHERE name = ?", [os.fsencode(name)])

    def drop_mail(self, identity: bytes) -> None:
        """Lose track of a mail. The next look finds it anew, and cannot take it for moved."""
        holders = "SELECT folder FROM place WHERE identity = ?"
        self._db.execute(f"UPDATE folder SET version = NULL WHERE id IN ({holders})", [identity])
        self._db.execute("DELETE FROM place WHERE identity = ?", [identity])

    def in_folder(self, name: str) -> dict[str, Place]:
        """Each key -> its place."""
        rows = self._db.execute(f"{_SELECT} WHERE name = ?", [os.fsencode(name)])
        return {place.key: place for place in map(_place, rows)}

    def count(self, name: str) -> int:
        query = f"SELECT count(*) FROM place WHERE folder = {_FOLDER}"
        return int(self._db.execute(query, [os.fsencode(name)]).fetchall()[0][0])

    def count_filed(self) -> int:
        """How many mails lie unseen in Junk by our own verdict."""
        query = "SELECT count(*) FROM place WHERE side = 'spam' AND ours AND NOT seen"
        return int(self._db.execute(query).fetchall()[0][0])

    def of_mail(self, identity: bytes) -> list[Place]:
        rows = self._db.execute(f"{_SELECT} WHERE identity = ?", [identity])
        return list(map(_place, rows))

    def put(self, places: Iterable[Place]) -> None:
        """Add or update places, in folders that have been noted."""
        query = "REPLACE INTO place SELECT id, ?2, ?3, ?4, ?5, ?6 FROM folder WHERE name = ?1"
        self._db.executemany(query, map(_row, places))

    def remove(self, places: Iterable[Place]) -> None:
        query = f"DELETE FROM place WHERE folder = {_FOLDER} AND key = ? AND identity IS ?"
        self._db.executemany(query, (_row(place)[:3] for place in places))


def _row(place: Place) -> tuple[object, ...]:
    return os.fsencode(place.folder), os.fsencode(place.key), *place[2:]


def _place(row: tuple[Any, ...]) -> Place:
    return Place(os.fsdecode(row[0]), os.fsdecode(row[1]), *row[2:])
