"""The stored mails, with their labels and their standing."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from classifier.mail.store.standing import LABELS, TRAINABLE, Standing
from classifier.mail.store.stored_mail import StoredMail
from classifier.readers.record import Record

_JOINED = "mail LEFT JOIN standing USING (identity)"
_ASIDE = "coalesce(aside, '')"


class Row(NamedTuple):
    """A stored mail, without its text."""

    serial: int
    identity: bytes
    label: str
    correction: bool
    sent: int
    aside: str
    odds: float | None
    delivered: int


class Mails:
    """The tables `mail`, `standing`, `sketch` and `counter`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def changes(self) -> int:
        """How many times a mail was ever learned, relabelled, set aside or forgotten."""
        return int(self._db.execute("SELECT changes FROM counter").fetchall()[0][0])

    def standing(self, identity: bytes) -> Standing:
        query = (
            f"SELECT label, coalesce(correction, 0), {_ASIDE}, side, coalesce(forgotten, 0), "
            "odds, coalesce(delivered, 0) "
            "FROM (SELECT ? AS identity) LEFT JOIN mail USING (identity) "
            "LEFT JOIN standing USING (identity)"
        )
        return Standing(*self._db.execute(query, [identity]).fetchall()[0])

    def counts(self) -> Counter[tuple[str, str]]:
        """(label, why it is set aside) -> the number of mails."""
        totals = self._db.execute("SELECT label, count(*) FROM mail GROUP BY label")
        counts = Counter({(label, ""): count for label, count in totals})
        for label, aside, count in self._db.execute(
            "SELECT label, aside, count(*) FROM standing CROSS JOIN mail USING (identity) "
            "WHERE aside != '' GROUP BY label, aside"
        ):
            counts[label, aside] = count
            counts[label, ""] -= count
        return +counts

    def evidence(self) -> Counter[str]:
        """Label -> the number of mails that are offered to training."""
        counts = self.counts()
        return +Counter({x: sum(counts[x, why] for why in TRAINABLE) for x in LABELS})

    def has_at_least(self, label: str, count: int) -> bool:
        query = "SELECT 1 FROM mail WHERE label = ? LIMIT 1 OFFSET ?"
        return bool(self._db.execute(query, [label, count - 1]).fetchall())

    def rows(self) -> list[Row]:
        """Every mail, in an order that does not depend on when it was learned."""
        return self._rows("ORDER BY identity")

    def changed(self, after: int, through: int, most: int) -> list[Row]:
        """The first `most` mails whose last change lies between those two, in order."""
        clause = "WHERE serial > ? AND serial <= ? ORDER BY serial LIMIT ?"
        return self._rows(clause, after, through, most)

    def latest(self, most: int) -> list[Row]:
        """The mails that were learned or changed last."""
        return self._rows("ORDER BY serial DESC LIMIT ?", most)

    def sample(self, label: str, size: int, seed: int) -> list[Row]:
        """Up to `size` mails of a label that are not set aside. They differ with the seed."""
        start = zlib.crc32(str(seed).encode()).to_bytes(4)
        clause = f"WHERE label = ? AND {_ASIDE} = '' AND identity {{}} ? ORDER BY identity LIMIT ?"
        found = self._rows(clause.format(">="), label, start, size)
        return found + self._rows(clause.format("<"), label, start, size - len(found))

    def records(self, rows: Iterable[Row], present: list[Row]) -> Iterator[Record]:
        """Those of the mails that are still there. Their rows are appended to `present`."""
        query = f"SELECT coalesce(source, ''), packed FROM {_JOINED} WHERE identity = ?"
        for row in rows:
            for source, packed in self._db.execute(query, [row.identity]).fetchall():
                present.append(row)
                yield Record(
                    source or f"stored mail {row.serial}", row.label, zlib.decompress(packed)
                )

    def put(
        self, identity: bytes, old: Standing, new: Standing, text: StoredMail | None, source: str
    ) -> None:
        """Give a mail its new standing. `text` is needed only if the mail is not stored yet."""
        if old.label is None and new.label is not None and text is not None:
            row = identity, new.label, new.correction, text.sent, len(text.packed), text.packed
            self._db.execute("INSERT INTO mail VALUES (?,?,?,?,?,?,?)", [self._count(), *row])
        elif (old.label, old.correction, old.aside) != (new.label, new.correction, new.aside):
            self._db.execute(
                "UPDATE mail SET serial = ?, label = ?, correction = ? WHERE identity = ?",
                [self._count(), new.label, new.correction, identity],
            )
        self._db.execute(
            "INSERT INTO standing VALUES (?1, ?2, ?3, ?4, NULL, ?5, ?6) ON CONFLICT (identity) DO "
            "UPDATE SET aside = ?2, side = ?3, forgotten = ?4, delivered = ?6, "
            "source = coalesce(nullif(?5, ''), source)",
            [
                identity,
                new.aside,
                new.side,
                new.forgotten,
                source if new.label else "",
                new.delivered,
            ],
        )

    def score(self, scored: Iterable[tuple[Row, float, str]]) -> None:
        """Keep each mail's log odds and why it is set aside, unless it has changed meanwhile."""
        self._db.executemany(
            "INSERT INTO standing (identity, odds, aside) SELECT identity, ?2, ?3 FROM mail "
            "WHERE serial = ?1 ON CONFLICT (identity) DO UPDATE SET odds = ?2, aside = ?3",
            ((row.serial, odds, aside) for row, odds, aside in scored),
        )

    def erase(self, identity: bytes) -> None:
        """Delete all but the identity, and mark the mail as forgotten."""
        self._delete(identity)
        self._count()
        self._db.execute("INSERT INTO standing (identity, forgotten) VALUES (?, 1)", [identity])

    def trim(self, max_mails: int, max_bytes: int) -> int:
        """Drop mail until the rest fits: the commoner label's oldest, corrections last.

        A correction that was just made always stays. Returns the number dropped.
        """
        count, size = self._db.execute("SELECT count(*), total(size) FROM mail").fetchone()
        if count <= max_mails and size <= max_bytes:
            return 0
        counts = Counter(dict(self._db.execute("SELECT label, count(*) FROM mail GROUP BY label")))
        query = (
            "SELECT identity, size FROM mail WHERE label = ? AND NOT (correction AND serial = ?) "
            "ORDER BY correction, sent LIMIT 1"
        )
        while counts.total() > max_mails or size > max_bytes:
            label = max(LABELS, key=counts.__getitem__)
            oldest = self._db.execute(query, [label, self.changes()]).fetchall()
            if not oldest:
                break
            ((identity, freed),) = oldest
            self._delete(identity)
            counts[label] -= 1
            size -= freed
        return int(count - counts.total())

    def keep_sketch(self, identity: bytes, sketch: bytes) -> None:
        self._db.execute("REPLACE INTO sketch VALUES (?, ?)", [identity, sketch])

    def sketches(self, after: int, most: int) -> list[tuple[str, bytes]]:
        """The label and the sketch of the corrections since that change, newest first."""
        # Start from whichever are fewer: all the sketches, or the mails since that change.
        tables = "mail CROSS JOIN sketch" if after else "sketch CROSS JOIN mail"
        query = (
            f"SELECT label, sketch FROM {tables} USING (identity) "
            "WHERE serial > ? ORDER BY serial DESC LIMIT ?"
        )
        return self._db.execute(query, [after, most]).fetchall()

    def _count(self) -> int:
        """Count one more change, and return its number."""
        self._db.execute("UPDATE counter SET changes = changes + 1")
        return self.changes()

    def _delete(self, identity: bytes) -> None:
        for table in ("mail", "standing", "sketch"):
            self._db.execute(f"DELETE FROM {table} WHERE identity = ?", [identity])

    def _rows(self, clause: str, *values: object) -> list[Row]:
        columns = (
            f"serial, identity, label, correction, sent, {_ASIDE}, odds, coalesce(delivered, 0)"
        )
        found = self._db.execute(f"SELECT {columns} FROM {_JOINED} {clause}", values)
        return list(map(Row._make, found))
