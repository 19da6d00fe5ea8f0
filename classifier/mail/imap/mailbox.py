"""What the `imap` commands do: connect, sweep, watch, undo and disconnect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, partial
from pathlib import Path

from attrs import evolve

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.mail.imap import corrections, moving, secrets, watching
from classifier.mail.imap.account import ImapAccount
from classifier.mail.imap.connection import Connection, connected
from classifier.mail.imap.folders import INBOX
from classifier.mail.imap.ledger import Fate
from classifier.mail.imap.saved import SavedAccount
from classifier.mail.imap.settings import Settings
from classifier.mail.imap.sweeping import Move, Sweep, Sweeper
from classifier.mail.inbox import Inbox
from classifier.mail.judge import Judge
from classifier.mail.sources import described
from classifier.mail.survey import Progress

# The latest notes, which `watch` does not repeat. A sweep has a few at most.
_MAX_NOTES = 100


class _RelabellingError(IllegalArgumentException):
    """The folders would relabel much of the store. The message is an `Advice`."""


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
        self._saved = SavedAccount(inbox.directory)

    def connect(
        self,
        settings: Settings,
        ask_password: Callable[[], str] | None = None,
        progress: Progress | None = None,
    ) -> Counter[str]:
        """Log in, remember the account, and learn it. Returns the counts of `Inbox.learn`.

        It changes nothing on the server. Connecting the same account again updates its settings.
        """
        if settings.ca_file:
            settings = evolve(settings, ca_file=str(Path(settings.ca_file).expanduser().absolute()))
        self._saved.check_vacant(settings)
        secret = secrets.obtain(settings, ask_password)
        with connected(settings, secret) as connection:
            moving.check_safe(connection)
            self._saved.create()
            with self._saved.ledger() as book:
                self._saved.check_vacant(settings)
                account = ImapAccount(connection, book, settings, self._note)
                if book.recall("settings"):
                    self._catch_up(account)
                else:
                    account.mark_start()
                self._saved.keep(book, settings, secret)
                for line in [*described(account), f"Spam will be moved to {account.junk}."]:
                    self._note(line)
                tally = self._learn_folders(account, progress=progress)
                account.catch_up(account.junk)
                corrections.learn_keywords(account, self._inbox)
        self._inbox.train()
        return tally

    def sweep(self, *, dry_run: bool = False, backlog: bool = False, force: bool = False) -> Sweep:
        """Learn what the user has done, then move new spam from the inbox to Junk.

        `dry_run` only reports. `backlog` also judges unread mail that is not new. `force` goes
        ahead where nearly all of many mails would be moved, or much of the store relabelled.
        """
        with (
            self._session() as connection,
            self._caught_up(connection, dry_run) as account,
            Judge(self._inbox.directory) as judge,
        ):
            refusal = None if dry_run else self._learn(account, force)
            sweeper = Sweeper(account, judge, self._report, self._note)
            outcome = sweeper.sweep(dry_run=dry_run, backlog=backlog, force=force)
        return evolve(outcome, refusal=outcome.refusal or refusal)

    def watch(self) -> None:
        """Sweep whenever mail arrives, for ever. Raises only what trying again cannot cure."""
        self._note(f"Watching {self._saved.settings().name}.")
        # Each sweep would say again what is still so.
        quiet = HostedMailbox(self._inbox, self._report, lru_cache(_MAX_NOTES)(self._note))
        with Judge(self._inbox.directory) as judge:
            watching.watch(self._session, partial(quiet._sweep_for_watch, judge), self._note)

    def undo(self) -> int:
        """Move back what the last sweep moved and is still in Junk, and return how many."""
        with self._session() as connection, self._caught_up(connection) as account:
            number = account.ledger.recall("last sweep") or 0
            moved = account.ledger.with_fate(account.junk, Fate.MOVED, number)
            count = 0
            for raw in moving.move(account, [c for c in moved if c.ours], account.junk, number):
                self._report(Move.of(INBOX, raw))
                count += 1
            return count

    def disconnect(self) -> Settings:
        """Forget the account and its password. What the store has learned stays."""
        settings = self._saved.settings()
        self._saved.remove()
        return settings

    def _sweep_for_watch(self, judge: Judge, connection: Connection, is_urgent: bool) -> int:
        """Sweep, and return the highest UID that was seen in the inbox.

        When mail has just come, it is moved first: the last sweep has learned nearly all there is.
        """
        with self._caught_up(connection) as account:
            last_uid = max(account.listings[INBOX].uids, default=0)
            sweeper = Sweeper(account, judge, self._report, self._note)
            steps: list[Callable[[], Advice | None]]
            steps = [lambda: self._learn(account), lambda: sweeper.sweep().refusal]
            for step in reversed(steps) if is_urgent else steps:
                if refusal := step():
                    self._note(refusal)
            return last_uid

    @contextmanager
    def _caught_up(self, connection: Connection, dry_run: bool = False) -> Iterator[ImapAccount]:
        with self._saved.ledger(scratch=dry_run) as book:
            account = ImapAccount(connection, book, self._saved.settings(), self._note)
            self._catch_up(account, settle=not dry_run)
            yield account

    def _catch_up(self, account: ImapAccount, *, settle: bool = True) -> None:
        if settle:
            moving.check_safe(account.connection)
            journal = account.ledger.recall("journal")
            for raw in moving.settle(account):
                self._report(Move.of(moving.Journal(*journal).target, raw))
        # Junk comes first, so that a mail which is on its way back is known for one from there.
        account.catch_up(account.junk)
        account.catch_up(INBOX)

    def _learn(self, account: ImapAccount, force: bool = False) -> Advice | None:
        """Learn what has changed. Returns why not, if that takes `force`: filtering can go on."""
        corrections.learn_keywords(account, self._inbox)
        corrections.learn_returns(account, self._inbox)
        refusal: Advice | None = None
        try:
            self._learn_folders(account, force)
        except _RelabellingError as error:
            refusal = error.args[0]
        corrections.learn_returns(account, self._inbox)  # Those that the other folders have shown.
        self._inbox.train(hurry=True)
        return refusal

    def _learn_folders(
        self, account: ImapAccount, force: bool = False, progress: Progress | None = None
    ) -> Counter[str]:
        try:
            return self._inbox.learn_account(account, force=force, progress=progress, train=False)
        except IllegalArgumentException as error:
            if Setting("force") not in error.settings:
                raise
            cure = "the folders were not learned. If you mean it, run 'classifier imap sweep {}'"
            raise _RelabellingError(Advice(error.problem, cure, Setting("force"))) from None

    def _session(self) -> AbstractContextManager[Connection]:
        return connected(self._saved.settings(), self._saved.secret())
