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
    fingerprints = {copy.uid: copy.fingerprint for copy in copies}
    for batch in batches(fingerprints):
        waiting = _movable(account, source, batch)
        while waiting:
            target = _write_journal(account, source, {u: fingerprints[u] for u in waiting}, sweep)
            try:
                account.connection.move(waiting, target)
            except RefusedError:
                yield from settle(account, interrupted=False)
                # One mail that another client has just taken makes the whole command fail.
                sent, waiting = waiting, _movable(account, source, waiting)
                if waiting == sent:  # It has another cause, such as a full mailbox.
                    raise
            else:
                yield from settle(account, interrupted=False)
                _give_up(account, [fingerprints[uid] for uid in waiting])
                break


def settle(account: ImapAccount, *, interrupted: bool = True) -> list[bytes]:
    """Finish the batch in the journal, if there is one, and return the raw mails that moved."""
    ledger = account.ledger
    if not (written := ledger.recall("journal")):
        return []
    journal = Journal(*written)
    if interrupted:
        time.sleep(min(max(journal.written + GRACE_SECONDS - time.time(), 0), GRACE_SECONDS))
    arrived = _arrivals(account, journal) if account.has(journal.target) else {}
    staying = _clear_source(account, journal, arrived)
    for uid, fingerprint, fate in journal.mails:
        if uid in staying:
            ledger.set_fate([bytes.fromhex(fingerprint)], Fate(fate))
    if moved := [copy for uid, copy in arrived.items() if uid not in staying]:
        ledger.note("last sweep", journal.sweep)
    ledger.note("journal", None)
    ledger.commit()
    return [raw for _, raw in account.mails(journal.target, moved)]


def _give_up(account: ImapAccount, fingerprints: list[bytes]) -> None:
    """Leave the mail that the server claims to have moved, but whose copy we did not find.

    Trying again could add one more copy with every sweep.
    """
    ledger = account.ledger
    ledger.set_fate([each for each in fingerprints if ledger.fate(each) is Fate.NEW], Fate.LEFT)
    ledger.commit()


def _movable(account: ImapAccount, source: str, uids: list[int]) -> list[int]:
    account.connection.return_to(source, account.listings[source].validity, writable=True)
    return sorted(account.connection.present(uids, UNTOUCHED if source == INBOX else "UNDELETED"))


def _write_journal(account: ImapAccount, source: str, mails: dict[int, bytes], sweep: int) -> str:
    """Record that mails, by UID and fingerprint, are about to move. Returns where to."""
    ledger = account.ledger
    target, fate = (account.junk, Fate.MOVED) if source == INBOX else (INBOX, Fate.UNDONE)
    journal = Journal(
        source,
        account.listings[source].validity,
        target,
        account.listings[target].validity,
        max(account.listings[target].uids, default=0),
        [(uid, each.hex(), ledger.fate(each) or Fate.NEW) for uid, each in mails.items()],
        sweep,
        time.time(),
    )
    ledger.note("journal", journal)
    ledger.set_fate(mails.values(), fate, sweep)
    ledger.commit()
    return target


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


def _clear_source(account: ImapAccount, journal: Journal, arrived: dict[int, Copy]) -> set[int]:
    """Remove one copy of each mail that lies in both folders. Returns the UIDs that stay behind."""
    connection, source = account.connection, journal.source
    uids = [uid for uid, _, _ in journal.mails]
    if not account.has(source) or connection.open(source, writable=True) != journal.source_validity:
        return set(uids) - arrived.keys()  # Our UIDs now mean other mail, so we remove none.
    present = connection.present(uids)
    doubled = sorted(present & arrived.keys())
    if not (doubled and connection.can("UIDPLUS")):
        return present - arrived.keys()
    # If the user has read the original meanwhile, it stays, and our copy goes.
    touched = connection.present(doubled, TOUCHED) if source == INBOX else set()
    if originals := [uid for uid in doubled if uid not in touched]:
        connection.expunge(originals)
    if touched:
        validity = account.listings[journal.target].validity
        connection.return_to(journal.target, validity, writable=True)
        connection.expunge([arrived[uid].uid for uid in touched])
        account.refresh(journal.target)
    return present.difference(originals)
