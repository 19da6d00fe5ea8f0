"""Judging the inbox's new mail, and moving its spam."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from attrs import frozen

from classifier.errors import Advice, Setting
from classifier.mail.imap import moving
from classifier.mail.imap.account import ImapAccount
from classifier.mail.imap.folders import INBOX
from classifier.mail.imap.ledger import Copy, Fate
from classifier.mail.judge import Judge
from classifier.mail.verdict import Verdict
from classifier.readers.parsing import mime

# When over this share of more than this many mails is spam, the model is more likely wrong
# than right: it may have learned the wrong folder, or the user is importing old mail.
_FLOOD_SHARE, _FLOOD_MAILS = 0.9, 50
# Mails that are judged at once. They are all in memory.
_BATCH_MAILS = 100


@frozen
class Move:
    """A mail that was moved to `folder`. The sender and subject are as the mail gives them."""

    folder: str
    sender: str
    subject: str

    @classmethod
    def of(cls, folder: str, raw: bytes) -> "Move":
        mail = mime.read(raw[: mime.MAX_HEAD])
        return cls(folder, mail.header(b"from"), mail.header(b"subject"))


@frozen
class Sweep:
    """How many mails a sweep looked at and moved. `refusal` says what it left undone, and why."""

    judged: int
    moved: int
    refusal: Advice | None = None


@frozen
class Sweeper:
    """Sweeps an account whose inbox and Junk have just been caught up with."""

    account: ImapAccount
    judge: Judge
    report: Callable[[Move], None]
    note: Callable[[str], None]

    def sweep(self, *, dry_run: bool = False, backlog: bool = False, force: bool = False) -> Sweep:
        ledger = self.account.ledger
        new = ledger.with_fate(INBOX, Fate.NEW)
        held = self._untouched(ledger.with_fate(INBOX, Fate.HELD))
        new += held if force else []
        old = self._backlog() if backlog else []
        spam = list(self._spam(self._untouched(new), self.judge.verdicts))
        spam += self._spam(old, self.judge.held_out_verdicts)
        total = len(new) + len(old)
        is_flood = not force and total > _FLOOD_MAILS and len(spam) > _FLOOD_SHARE * total
        flagged = {copy.fingerprint for copy in spam}
        fresh = {copy.fingerprint for copy in new}
        # Spam stays new until it has moved, so that the next sweep takes up where this one ends.
        ledger.set_fate(fresh - flagged, Fate.LEFT)
        ledger.set_fate(fresh & flagged if is_flood else [], Fate.HELD)
        if is_flood:
            problem = f"{len(spam):,} of {total:,} mails look like spam, so none was moved"
            return Sweep(total, 0, _to_force(problem))
        moved = self._move(spam, dry_run)
        if held and not force:
            self.note(_to_force(f"{len(held):,} mails that look like spam are still held back"))
        return Sweep(total, moved)

    def _backlog(self) -> list[Copy]:
        ledger = self.account.ledger
        self.account.identify(INBOX, self._untouched(ledger.copies_of(INBOX, b"")))
        fates = Fate.BACKLOG, Fate.LEFT
        return self._untouched(copy for fate in fates for copy in ledger.with_fate(INBOX, fate))

    def _untouched(self, copies: Iterable[Copy]) -> list[Copy]:
        untouched = self.account.listings[INBOX].untouched
        return [copy for copy in copies if copy.uid in untouched]

    def _spam(
        self, copies: list[Copy], judge: Callable[[list[bytes]], list[Verdict]]
    ) -> Iterator[Copy]:
        mails = self.account.mails(INBOX, copies)
        troubles: dict[str, None] = {}
        while batch := list(islice(mails, _BATCH_MAILS)):
            for (copy, _), verdict in zip(batch, judge([raw for _, raw in batch]), strict=True):
                troubles[verdict.trouble] = None
                if verdict.is_spam:
                    yield copy
        for trouble in filter(None, troubles):
            self.note(f"Left mail unjudged: {trouble}")

    def _move(self, spam: list[Copy], dry_run: bool) -> int:
        account = self.account
        raws: Iterator[bytes]
        if dry_run:
            raws = (raw for _, raw in account.mails(INBOX, spam))
        else:
            number = (account.ledger.recall("last sweep") or 0) + 1
            raws = moving.move(account, spam, INBOX, number)
        count = 0
        for raw in raws:
            self.report(Move.of(account.junk, raw))
            count += 1
        return count


def _to_force(problem: str) -> Advice:
    cure = "see them with 'classifier imap sweep {} {}', and move them with {}"
    return Advice(problem, cure, Setting("dry_run"), Setting("force"), Setting("force"))
