"""Following a mail from folder to folder, although each move gives it a new UID."""

import re
from hashlib import sha256
from typing import NamedTuple

from classifier.mail.imap.ledger import Copy, Fate, Ledger
from classifier.readers.mailboxes.roles import Role

_FIELD = re.compile(rb"\n(?:received|message-id|from|date|subject):.*+(?:\n[ \t].*+)*+", re.I)
# Bytes of the body that are hashed. They tell mails apart, and every fetch includes them.
_BODY_BYTES = 65536


def fingerprint(raw: bytes) -> bytes:
    """A hash that outlasts a move, also one by a mail program that adds fields of its own.

    Unlike the store's identity it covers the route, so a mail that is sent again is a new one.
    """
    head, _, body = raw.partition(b"\r\n\r\n")
    fields = _FIELD.findall(b"\n%s\r" % head)
    return sha256(b"".join([*fields, body[:_BODY_BYTES]])).digest()[:16]


class Start(NamedTuple):
    """The inbox as it was when the account was connected."""

    validity: int
    last_uid: int
    last_arrival: int

    def includes(self, copy: Copy, validity: int) -> bool:
        """Whether a mail in the inbox, which now has this UIDVALIDITY, was there already."""
        if validity == self.validity:
            return copy.uid <= self.last_uid
        return copy.arrived < self.last_arrival


def fate_on_meeting(ledger: Ledger, copy: Copy, role: Role, junk: str, is_old: bool) -> Fate:
    """A mail's fate, now that a copy of it has turned up in a folder with this role."""
    fate = ledger.fate(copy.fingerprint)
    if role is Role.JUNK:
        return Fate.MOVED if fate is Fate.MOVED else Fate.JUNKED
    if role is not Role.INBOX:
        is_rescued = fate is Fate.MOVED and not ledger.copies_of(junk, copy.fingerprint)
        return Fate.RETURNING if is_rescued else fate or Fate.KEPT
    if is_old:
        return fate or Fate.BACKLOG
    if fate not in (Fate.MOVED, Fate.JUNKED):
        return fate or Fate.NEW
    # A move keeps the time of arrival, so another time means that it was delivered twice.
    arrivals = {each.arrived for each in ledger.copies_of(junk, copy.fingerprint)}
    return Fate.NEW if arrivals and copy.arrived not in arrivals else Fate.RETURNING


def is_ours(role: Role, fate: Fate) -> bool:
    """Whether a mail that has just turned up lies where it does by the filter's choice."""
    if role is Role.INBOX:
        return fate in (Fate.NEW, Fate.LEFT, Fate.HELD, Fate.UNDONE)
    return role is Role.JUNK and fate is Fate.MOVED
