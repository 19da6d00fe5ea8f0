"""What the user has said about a mail, by bringing it back from Junk or by marking it."""

from classifier.mail.imap.account import ImapAccount
from classifier.mail.imap.connection import JUNK, NOT_JUNK
from classifier.mail.imap.folders import INBOX
from classifier.mail.imap.ledger import Copy, Fate
from classifier.mail.inbox import Inbox

_OPPOSITE = {JUNK: NOT_JUNK, NOT_JUNK: JUNK}


def learn_returns(account: ImapAccount, inbox: Inbox) -> None:
    """Learn as ham the mail that has left Junk for a folder of ham. It is never moved again."""
    ledger = account.ledger
    for name in account.ham_folders():
        returning = ledger.with_fate(name, Fate.RETURNING)
        if returning and name not in account.listings:
            account.refresh(name)
            returning = ledger.with_fate(name, Fate.RETURNING)
        if back := [c for c in returning if not ledger.copies_of(account.junk, c.fingerprint)]:
            inbox.correct([raw for _, raw in account.mails(name, back)], "ham", train=False)
            ledger.set_fate([copy.fingerprint for copy in back], Fate.KEPT)
            ledger.commit()


def learn_keywords(account: ImapAccount, inbox: Inbox) -> None:
    """Learn each `$Junk` or `$NotJunk` that reverses an earlier one, or our move.

    Any other may be the guess of a mail program's own filter.
    """
    ledger = account.ledger
    listings = {name: account.listings[name] for name in (INBOX, account.junk)}
    if not any(listing.keywords for listing in listings.values()):
        return
    now: dict[bytes, int] = {}
    places: dict[bytes, tuple[str, Copy]] = {}
    for name, listing in listings.items():
        for copy in ledger.copies(name):
            if copy.fingerprint and copy.uid in listing.keywords:
                now[copy.fingerprint] = now.get(copy.fingerprint, 0) | listing.keywords[copy.uid]
                places[copy.fingerprint] = name, copy
    before = ledger.keywords()
    changed = {each: bits for each, bits in now.items() if bits != before.get(each)}
    for each, bits in changed.items():
        earlier = before.get(each, 0)
        added = bits & ~earlier
        reverses_us = added == NOT_JUNK and ledger.fate(each) is Fate.MOVED
        if reverses_us or earlier & _OPPOSITE.get(added, 0):
            name, copy = places[each]
            raws = [raw for _, raw in account.mails(name, [copy])]
            inbox.correct(raws, "spam" if added == JUNK else "ham", train=False)
    ledger.set_keywords(changed)
    ledger.commit()
