"""Storing what `learn` has read, after a check that it is no slip."""

import zlib
from collections import Counter
from itertools import islice

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.mail.store import standing
from classifier.mail.store.database import Store
from classifier.mail.store.staging import News, Staging
from classifier.mail.store.standing import Aside, Standing
from classifier.mail.store.stored_mail import StoredMail

# Mails in one transaction: few enough that other writers never wait long.
_BATCH_MAILS = 500
# A command is taken for a slip if it takes the label from more than this many mails, plus this
# share of the label's mails. Cleaning up by hand stays below that.
_SLIP_MAILS, _SLIP_SHARE = 5, 0.25


def check(store: Store, staging: Staging) -> None:
    """Raise IllegalArgumentException if storing this would relabel much of the store."""
    counts = store.mails.evidence()
    if not counts:
        return
    losses: Counter[str] = Counter()
    for identity, news in staging.news.items():
        if (
            identity
            and news
            and not news.named
            and (old := store.mails.standing(identity)).is_evidence
        ):
            new = _settled(store, identity, old, news)
            losses[str(old.label)] += new.label != old.label or new.aside == Aside.BOTH
    for label, lost in losses.items():
        if lost > _SLIP_MAILS + _SLIP_SHARE * counts[label]:
            problem = f"this would relabel {lost:,} of the store's {counts[label]:,} {label}s"
            cure = "nothing was learned. If you mean it, add {}"
            raise IllegalArgumentException(Advice(problem, cure, Setting("force")))


def file(store: Store, staging: Staging) -> Counter[str]:
    """Store it all, and count what became of the mails, as `Inbox.learn` describes.

    A folder's version is stored last, so that the next run finishes one that was killed.
    """
    tally = Counter(known=staging.unchanged)
    with store.transaction():
        for name, (account, _) in staging.folders.items():
            store.places.note_folder(name, account, None)
    waiting = ((identity, news) for identity, news in staging.news.items() if news)
    while batch := list(islice(waiting, _BATCH_MAILS)):
        with store.transaction():
            for identity, news in batch:
                if identity:
                    tally[_file(store, identity, news, staging.text(news))] += 1
                store.places.remove(news.gone)
                store.places.put(news.places)
    with store.transaction():
        for name, (account, version) in staging.folders.items():
            store.places.note_folder(name, account, version)
        for name in staging.vanished:
            store.places.drop_folder(name)
    del tally[""]
    return +tally


def _file(store: Store, identity: bytes, news: News, text: StoredMail | None) -> str:
    """Store one mail, and return the name under which it is counted, if any."""
    old = store.mails.standing(identity)
    new = _settled(store, identity, old, news)
    if old.label is None and text is None:  # It was forgotten, or dropped to make room.
        new = old._replace(side=new.side) if old.forgotten else old
    if new != old or (new.label and news.source):
        store.mails.put(identity, old, new, text, news.source)
    if new.correction and text:
        store.mails.keep_sketch(identity, _sketch(text))
    if news.addresses is not None and not old.forgotten:
        store.senders.add_sent(identity, news.addresses)
        if new == old:
            return "sent"
    return _outcome(old, new, news)


def _settled(store: Store, identity: bytes, old: Standing, news: News) -> Standing:
    if news.named:
        return standing.named(old, news.named)
    if news.listed:
        return standing.listed(old, set(news.listed))
    changed = {(place.folder, place.key) for place in news.gone + news.places}
    others = [p for p in store.places.of_mail(identity) if (p.folder, p.key) not in changed]
    return standing.found(old, others + news.places, news.movement)


def _outcome(old: Standing, new: Standing, news: News) -> str:
    if new.aside != old.aside and new.aside:
        return new.aside
    if new.label != old.label and old.is_evidence:
        return "moved"
    if new.is_evidence and not old.is_evidence:
        return "new"
    offered = {news.named, *news.listed, *(place.side for place in news.places)}
    offered &= set(standing.LABELS)
    if new.is_users_choice and offered - {new.label}:
        return "held"
    return "known" if offered else ""


def _sketch(text: StoredMail) -> bytes:
    from classifier.mail import lookalikes
    from classifier.readers import message

    return lookalikes.sketch(message.parse(zlib.decompress(text.packed)))
