"""What the `imap` commands do: connect, sweep, watch, undo and disconnect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from classifier.errors import IllegalArgumentException
from classifier.mail.imap import corrections, ledger, moving, secrets, watching
from classifier.mail.imap.account import ImapAccount
from classifier.mail.imap.connection import Connection, connected
from classifier.mail.imap.folders import INBOX
from classifier.mail.imap.ledger import Fate, Ledger
from classifier.mail.imap.settings import Settings
from classifier.mail.imap.sweeping import Move, Sweep, Sweeper
from classifier.mail.imap.tracking import Start
from classifier.mail.inbox import Inbox
from classifier.mail.judge import Judge
from classifier.mail.store import locking
from classifier.mail.store.directory import StoreDirectory
from classifier.readers.mailboxes.account import Folder

# How long to wait for another sweep of the same store, such as that of a running `watch`.
_LOCK_TIMEOUT_SECONDS = 60


def _ignore(_: object) -> None:
    """The default listener."""


class HostedMailbox:
    """The IMAP account of one store.

    `report` hears of each mail that is moved, and `note` of anything else worth a line. Methods
    raise IllegalArgumentException on what the user must put right, PermissionError on a refused
    password, and another OSError on trouble that may pass.
    """

    def __init__(
        self,
        inbox: Inbox,
        report: Callable[[Move], None] = _ignore,
        note: Callable[[str], None] = _ignore,
    ) -> None:
        self._inbox, self._report, self._note = inbox, report, note
        self._file = inbox.directory / "imap.db"

    def connect(
        self,
        settings: Settings,
        ask_password: Callable[[], str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> tuple[list[Folder], Counter[str]]:
        """Log in, remember the account and learn it. Returns its folders and `Inbox`'s counts.

        It changes nothing on the server. Connecting the same account again updates its settings.
        """
        if settings.ca_file:
            settings = evolve(settings, ca_file=str(Path(settings.ca_file).expanduser().absolute()))
        self._check_vacant(settings)
        secret = secrets.obtain(settings, ask_password)
        with connected(settings, secret) as connection:
            moving.check_safe(connection)
            directory = StoreDirectory(self._inbox.directory)
            directory.create()
            directory.touch(self._file)
            with self._ledger() as book:
                self._check_vacant(settings)
                account = ImapAccount(connection, book, settings, self._note)
                self._remember(account, settings, secret)
                self._catch_up(account)
                tally = self._inbox.learn_account(account, progress=progress)
                corrections.learn_keywords(account, self._inbox)
                return account.folders(), tally

    def sweep(self, *, dry_run: bool = False, backlog: bool = False, force: bool = False) -> Sweep:
        """Learn what the user has done, then move new spam from the inbox to Junk.

        `dry_run` only reports. `backlog` also judges unread mail that is not new. `force` goes
        ahead where nearly all of many mails would be moved, or much of the store relabelled.
        """
        with self._session() as connection, Judge(self._inbox.directory) as judge:
            return self._sweep(connection, judge, dry_run, backlog, force)[0]

    def watch(self) -> None:
        """Sweep whenever mail arrives, for ever. Raises only what trying again cannot cure."""
        with Judge(self._inbox.directory) as judge:
            watching.watch(self._session, lambda each: self._sweep(each, judge), self._note)

    def undo(self) -> int:
        """Move back what the last sweep moved and is still in Junk, and return how many."""
        with self._session() as connection, self._ledger() as book:
            account = ImapAccount(connection, book, self._settings(), self._note)
            self._catch_up(account)
            number = book.recall("last sweep") or 0
            copies = [each for each in book.with_fate(account.junk, Fate.MOVED, number) if each.ours]
            count = 0
            for raw in moving.move(account, copies, account.junk, number):
                self._report(Move.of(INBOX, raw))
                count += 1
            return count

    def disconnect(self) -> Settings:
        """Forget the account and its password. What the store has learned stays."""
        settings = self._settings()
        with self._lock():
            if entry := self._recall("keyring entry"):
                secrets.forget(entry)
            self._file.unlink()
        return settings

    def _sweep(
        self,
        connection: Connection,
        judge: Judge,
        dry_run: bool = False,
        backlog: bool = False,
        force: bool = False,
    ) -> tuple[Sweep, int]:
        """The outcome, and the highest UID that the sweep has seen in the inbox."""
        settings = self._settings()
        with self._ledger(scratch=dry_run) as book:
            account = ImapAccount(connection, book, settings, self._note)
            self._catch_up(account, settle=not dry_run)
            last_uid = max(account.listings[INBOX].uids, default=0)
            if not dry_run:
                self._learn(account, force)
            sweeper = Sweeper(account, judge, self._report, self._note)
            return sweeper.sweep(dry_run=dry_run, backlog=backlog, force=force), last_uid

    def _catch_up(self, account: ImapAccount, *, settle: bool = True) -> None:
        if settle:
            moving.check_safe(account.connection)
            journal = account.ledger.recall("journal")
            for raw in moving.settle(account):
                self._report(Move.of(moving.Journal(*journal).target, raw))
        # Junk comes first, so that a mail which is on its way back is known for one from there.
        account.catch_up(account.junk)
        account.catch_up(INBOX)

    def _learn(self, account: ImapAccount, force: bool) -> None:
        self._inbox.learn_account(account, force=force, train=False)
        corrections.learn_keywords(account, self._inbox)
        corrections.learn_returns(account, self._inbox)
        self._inbox.train(hurry=True)

    def _remember(self, account: ImapAccount, settings: Settings, secret: str) -> None:
        book = account.ledger
        if not book.recall("settings"):
            listing = account.refresh(INBOX)
            last_arrival = max((copy.arrived for copy in book.copies(INBOX)), default=0)
            book.note("start", Start(listing.validity, max(listing.uids, default=0), last_arrival))
        earlier = book.recall("keyring entry")
        entry = None if settings.command else f"{settings.name} for {self._file.parent.resolve()}"
        if earlier and earlier != entry:
            secrets.forget(earlier)
        if entry:
            secrets.keep(entry, secret)
        book.note("keyring entry", entry)
        book.note("settings", asdict(settings))
        book.commit()

    def _check_vacant(self, settings: Settings) -> None:
        if self._recall("settings") and (taken := self._settings().name) != settings.name:
            raise IllegalArgumentException(
                f"{self._inbox.directory}: this store filters {taken}; give the other account a "
                "store of its own, or first run 'classifier imap disconnect'"
            )

    def _settings(self) -> Settings:
        if not (saved := self._recall("settings")):
            raise IllegalArgumentException(
                f"{self._inbox.directory}: no account is connected; run 'classifier imap connect'"
            )
        return Settings(**saved)

    def _recall(self, name: str) -> Any:
        if not self._file.exists():
            return None
        with ledger.opened(self._file) as book:
            return book.recall(name)

    def _session(self) -> AbstractContextManager[Connection]:
        settings = self._settings()
        if settings.command:
            return connected(settings, secrets.from_command(settings.command))
        return connected(settings, secrets.recall(self._recall("keyring entry")))

    @contextmanager
    def _ledger(self, *, scratch: bool = False) -> Iterator[Ledger]:
        with self._lock(), ledger.opened(self._file, scratch=scratch) as book:
            yield book

    @contextmanager
    def _lock(self) -> Iterator[None]:
        file = self._inbox.directory / "imap.lock"
        StoreDirectory(self._inbox.directory).touch(file)
        with locking.exclusive(file, _LOCK_TIMEOUT_SECONDS) as locked:
            if not locked:
                raise OSError(f"{self._inbox.directory}: another sweep is running; try again later")
            yield
