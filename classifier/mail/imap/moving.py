"""Moving mail so that it ends up in exactly one folder, wherever we are interrupted.

Each batch is first written to a journal. After the command, or in the next run if there is no
after, `settle` looks at both folders to see what became of it.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classifier.errors import IllegalArgumentException
from classifier.mail.imap.account import ImapAccount
from classifier.mail.imap.connection import TOUCHED, UNTOUCHED, Connection, batches
from classifier.mail.imap.errors import RefusedError
from classifier.mail.imap.folders import INBOX
from classifier.mail.imap.ledger import Copy, Fate

# A server may still be carrying out the command of a client that has gone. Sending it again
# meanwhile would double the mail, so a run that finds a journal lets it get this old first.
GRACE_SECONDS = 5.0


class Journal(NamedTuple):
    """A batch that is on its way."""

    source: str
    source_validity: int
    target: str
    target_validity: int
    #: Copies that our command makes have higher UIDs than this.
    last_target_uid: int
    #: Each mail's UID in the source, its fingerprint in hex, and its fate until now.
    mails: list[tuple[int, str, Fate]]
    sweep: int
    written: float


def check_safe(connection: Connection) -> None:
    """Raise IllegalArgumentException if the server can only move mail by a plain EXPUNGE."""
    if not (connection.can("MOVE") or connection.can("UIDPLUS")):
        raise IllegalArgumentException(
            f"{connection.host}: the server has neither MOVE nor UIDPLUS, so moving spam could "
            "destroy other mail that is marked as deleted; refusing to filter this account"
        )


def move(account: ImapAccount, copies: Sequence[Copy], source: str, sweep: int) -> Iterator[bytes]:
    """Move mail from the inbox to Junk, or from Junk to the inbox, and yield each that moved.

    Both folders must have been listed. Inbox mail that the user has touched since then stays.
    """
    connection, ledger = account.connection, account.ledger
    target, fate = (account.junk, Fate.MOVED) if source == INBOX else (INBOX, Fate.UNDONE)
    validity = account.listings[source].validity
    fingerprints = {copy.uid: copy.fingerprint for copy in copies}
    fates = {uid: ledger.fate(each) or Fate.NEW for uid, each in fingerprints.items()}
    for batch in batches(fingerprints):
        connection.return_to(source, validity, writable=True)
        if not (uids := sorted(connection.present(batch, UNTOUCHED if source == INBOX else "UNDELETED"))):
            continue
        there = account.listings[target]
        mails = [(uid, fingerprints[uid].hex(), fates[uid]) for uid in uids]
        place = target, there.validity, max(there.uids, default=0)
        ledger.note("journal", Journal(source, validity, *place, mails, sweep, time.time()))
        ledger.set_fate([fingerprints[uid] for uid in uids], fate, sweep)
        ledger.commit()
        try:
            connection.move(uids, target)
        except RefusedError:  # As when the account is over its quota. Some may have moved.
            yield from settle(account, interrupted=False)
            raise
        yield from settle(account, interrupted=False)


def settle(account: ImapAccount, *, interrupted: bool = True) -> list[bytes]:
    """Finish the batch in the journal, if there is one, and return the raw mails that moved."""
    ledger = account.ledger
    if not (written := ledger.recall("journal")):
        return []
    journal = Journal(*written)
    if interrupted:
        time.sleep(min(max(journal.written + GRACE_SECONDS - time.time(), 0), GRACE_SECONDS))
    arrived: dict[int, Copy] = {}
    if account.has(journal.source) and account.has(journal.target):
        arrived = _arrivals(account, journal)
        _remove_doubles(account, journal, arrived)
    for uid, fingerprint, fate in journal.mails:
        if uid not in arrived:
            ledger.set_fate([bytes.fromhex(fingerprint)], Fate(fate))
    if arrived:
        ledger.note("last sweep", journal.sweep)
    ledger.note("journal", None)
    ledger.commit()
    return [raw for _, raw in account.mails(journal.target, arrived.values())]


def _arrivals(account: ImapAccount, journal: Journal) -> dict[int, Copy]:
    """UID in the source -> a copy of that mail, which we have fetched from the target.

    The server's OK is no proof: it also says that for a mail that was already gone.
    """
    account.catch_up(journal.target)
    is_valid = account.listings[journal.target].validity == journal.target_validity
    new: dict[str, list[Copy]] = {}
    for copy in account.ledger.copies(journal.target, journal.last_target_uid if is_valid else 0):
        new.setdefault(copy.fingerprint.hex(), []).append(copy)
    return {uid: new[each].pop() for uid, each, _ in journal.mails if new.get(each)}


def _remove_doubles(account: ImapAccount, journal: Journal, arrived: dict[int, Copy]) -> None:
    """Of each mail that lies in both folders, remove one copy, and update `arrived`."""
    connection = account.connection
    if not (arrived and connection.can("UIDPLUS")):
        return
    if connection.open(journal.source, writable=True) != journal.source_validity:
        return  # Our UIDs now mean other mail.
    if not (doubled := connection.present(list(arrived))):
        return
    # If the user has read the original meanwhile, it stays, and our copy goes.
    touched = connection.present(list(doubled), TOUCHED) if journal.source == INBOX else set()
    if doubled - touched:
        connection.expunge(sorted(doubled - touched))
    if touched:
        validity = account.listings[journal.target].validity
        connection.return_to(journal.target, validity, writable=True)
        connection.expunge([arrived.pop(uid).uid for uid in sorted(touched)])
        account.refresh(journal.target)
