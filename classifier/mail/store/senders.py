"""Correspondents, and the addresses and domains that the user allows or blocks."""

import re
import sqlite3
from collections.abc import Iterable
from enum import StrEnum

from classifier.errors import IllegalArgumentException
from classifier.mail.store.addresses import MAX_DOMAIN, Sender, canonical

_WHO = re.compile(r"(?:[^\s@<>,*\ud800-\udfff]+@)?[\w-]+(?:\.[\w-]+)*")


class Rule(StrEnum):
    """What the user's dealings with a sender do to a verdict."""

    ALLOWED = "allowed"
    BLOCKED = "blocked"
    CORRESPONDENT = "correspondent"


# In the table `rule`: an address that is no correspondent, although the user has written to it.
_REMOVED = "removed"


def normalised(who: str) -> str:
    """An address or a domain, as rules spell it. Raises IllegalArgumentException on all else."""
    inner = who.strip().removesuffix(">").rpartition("<")[2]
    plain = inner.removeprefix("*").removeprefix("@").removeprefix(".")
    if not _WHO.fullmatch(plain) or not ("@" in plain or "." in plain):
        raise IllegalArgumentException(
            f"{who!r} is no address or domain; give one like ann@example.org or example.org"
        )
    return canonical(plain)


class Senders:
    """The tables `address` and `rule`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def is_empty(self) -> bool:
        query = "SELECT EXISTS (SELECT * FROM rule) OR EXISTS (SELECT * FROM address)"
        return not self._db.execute(query).fetchall()[0][0]

    def rule_for(self, sender: Sender) -> Rule | None:
        """What applies to a mail from this sender. A sender who may be forged gets no trust."""
        rules = [self._rule_for(address) for address in sender.addresses]
        if Rule.BLOCKED in rules:
            return Rule.BLOCKED
        if sender.is_suspect or self._was_in_sent_mail(sender.addresses[0], own=True):
            return None
        return rules[0]

    def listed(self) -> dict[str, Rule]:
        """Each allowed or blocked sender, and then each correspondent -> their rule."""
        query = """
            SELECT who, rule FROM rule WHERE rule != ?1
            UNION SELECT address, ?2 FROM address WHERE address NOT IN (SELECT who FROM rule)
                GROUP BY address HAVING NOT max(own)
            ORDER BY 2, 1"""
        rows = self._db.execute(query, [_REMOVED, Rule.CORRESPONDENT])
        return {who: Rule(rule) for who, rule in rows}

    def set_rule(self, who: str, rule: Rule) -> None:
        self._db.execute("REPLACE INTO rule VALUES (?, ?)", [who, rule])

    def remove(self, who: str) -> None:
        """End the rule for this sender, and any trust as a correspondent."""
        self._db.execute("DELETE FROM rule WHERE who = ?", [who])
        if self._was_in_sent_mail(who, own=False):
            self._db.execute("INSERT INTO rule VALUES (?, ?)", [who, _REMOVED])

    def add_sent(self, identity: bytes, addresses: Iterable[tuple[str, bool]]) -> None:
        """Keep a sent mail's addresses, each with whether it is the user's own."""
        rows = [(address, own, identity) for address, own in addresses]
        self._db.executemany("INSERT OR IGNORE INTO address VALUES (?, ?, ?)", rows)

    def erase_sent(self, identity: bytes) -> bool:
        """Delete what a sent mail gave. Returns whether it gave anything."""
        erased = self._db.execute("DELETE FROM address WHERE identity = ?", [identity]).rowcount
        if erased:
            query = "DELETE FROM rule WHERE rule = ? AND who NOT IN (SELECT address FROM address)"
            self._db.execute(query, [_REMOVED])
        return erased > 0

    def _rule_for(self, address: str) -> Rule | None:
        """The narrowest rule: the address's own, else its domain's, else a wider domain's."""
        labels = address.rpartition("@")[2][-MAX_DOMAIN:].split(".")
        names = [address, *(".".join(labels[start:]) for start in range(len(labels)))]
        query = f"SELECT rule FROM rule WHERE who IN ({','.join('?' * len(names))})"
        rules = [rule for (rule,) in self._db.execute(f"{query} ORDER BY -length(who)", names)]
        if chosen := [rule for rule in rules if rule != _REMOVED]:
            return Rule(chosen[0])
        is_known = not rules and self._was_in_sent_mail(address, own=False)
        return Rule.CORRESPONDENT if is_known else None

    def _was_in_sent_mail(self, address: str, own: bool) -> bool:
        query = "SELECT 1 FROM address WHERE address = ? AND own = ? LIMIT 1"
        return bool(self._db.execute(query, [address, own]).fetchall())
