"""Looking at folders to find what has changed since the store last did."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from classifier import readers
from classifier.errors import IllegalArgumentException
from classifier.mail import headers
from classifier.mail.store import addresses
from classifier.mail.store.database import Store
from classifier.mail.store.staging import Staging
from classifier.mail.store.standing import LABELS, OPPOSITE, SENT, Place
from classifier.mail.store.stored_mail import identity, raw_mail
from classifier.readers import Options
from classifier.readers.mailboxes import accounts
from classifier.readers.mailboxes.account import Account, Entry, Folder
from classifier.readers.mailboxes.roles import Role
from classifier.readers.parsing import delivery

#: Hears how many mails have been fetched, and how many will be, or 0 if that is not known.
Progress = Callable[[int, int], None]


class _Arrival(NamedTuple):
    """A mail under a key that the store does not know, before it is fetched."""

    folder: Folder
    entry: Entry
    place: Place


class Survey:
    """Fills `staging` with the differences between folders and what `store` remembers of them."""

    def __init__(self, store: Store | None, staging: Staging, max_mails: int) -> None:
        self._store, self._staging, self._max_mails = store, staging, max_mails
        self._remembered = store.places.folders() if store else {}
        self._flagged_in_inbox: list[bytes] = []

    def account(self, account: Account, progress: Progress | None = None) -> None:
        """List the folders that have changed, and fetch their new mails."""
        folders = {f.path or f"{account.name}/{f.name}": f for f in account.folders() if _side(f)}
        arrivals = [
            arrival
            for name, folder in folders.items()
            for arrival in self._list(account, name, folder)
        ]
        for name, (its_account, _) in self._remembered.items():
            if its_account == account.name and name not in folders and not os.path.exists(name):
                self._staging.vanished.append(name)
                self._gone(self._places(name).values())
        wanted = self._within_bound(arrivals)
        done, total = 0, sum(map(len, wanted.values()))
        for folder, waiting in wanted.items():
            for key, raw in account.fetch(folder, list(waiting)):
                self._fetched(waiting.pop(key), raw, account.source(folder, key))
                done += 1
                if progress:
                    progress(done, total)
            # What could not be fetched has gone, or is no mail.
            self._staging.news[None].places += [each.place for each in waiting.values()]

    def file(self, name: str, mails: Iterable[tuple[bytes, str]]) -> None:
        """Take a file or directory as a folder, by each mail's identity and label."""
        known = self._places(name)
        self._staging.folders[name] = name, None
        present = {_key(label, found): (found, label) for found, label in mails}
        for key, (found, label) in present.items():
            if key in known:
                self._staging.unchanged += 1
            else:
                self._staging.news[found].arrives(Place(name, key, found, label))
                self._staging.news[found].mark(filed=_key(OPPOSITE[label], found) in known)
        self._gone(place for key, place in known.items() if key not in present)

    def finish(self, force: bool) -> None:
        """Settle what needs every folder's news. With `force`, that outranks other folders."""
        self._find_rescued()
        conflicts = self._conflicts()
        for name in {place.folder for place in conflicts}:
            theirs = [place for place in conflicts if place.folder == name]
            stale = _no_longer_there(name, theirs)
            self._gone(stale)
            if force:
                self._staging.folders[name] = self._remembered[name][0], None
                for place in set(theirs) - set(stale):
                    self._staging.news[place.identity].leaves(place)
                    self._staging.news[place.identity].mark(filed=True)

    def _list(self, account: Account, name: str, folder: Folder) -> list[_Arrival]:
        """Note what has left the folder or has new flags, and return what is new in it."""
        if name in self._staging.folders:  # It was named twice.
            return []
        side, version = _side(folder), account.version(folder)
        version = version and f"{side} {version}"
        if self._store and version and self._remembered.get(name, ("", None))[1] == version:
            self._staging.unchanged += self._store.places.count(name) if side != SENT else 0
            return []
        self._staging.folders[name] = account.name, version
        known, arrivals = self._places(name), []
        for entry in {entry.key: entry for entry in account.entries(folder)}.values():
            old = known.pop(entry.key, None)
            if old and old.side == side:
                if old.seen != entry.seen:
                    self._staging.news[old.identity].places.append(old._replace(seen=entry.seen))
                else:
                    self._staging.unchanged += side != SENT
            elif old and old.identity and SENT not in (side, old.side):  # It is given anew.
                self._staging.news[old.identity].arrives(old._replace(side=side, seen=entry.seen))
                self._staging.news[old.identity].mark(filed=True)
            elif not (entry.ours and not entry.seen and side == "spam"):
                place = Place(name, entry.key, None, side, entry.seen, entry.ours)
                arrivals.append(_Arrival(folder, entry, place))
        self._gone(known.values(), from_inbox=folder.role is Role.INBOX)
        return arrivals

    def _within_bound(self, arrivals: list[_Arrival]) -> dict[Folder, dict[str, _Arrival]]:
        """The newest arrivals that the store has room for. The rest are only remembered."""
        counts = Counter(arrival.place.side for arrival in arrivals)
        half = self._max_mails // 2
        room = {x: max(half, self._max_mails - counts[OPPOSITE[x]]) for x in LABELS}
        room[SENT] = self._max_mails
        wanted: dict[Folder, dict[str, _Arrival]] = {}
        for arrival in sorted(arrivals, key=lambda arrival: -arrival.entry.arrived):
            room[arrival.place.side] -= 1
            if room[arrival.place.side] >= 0:
                wanted.setdefault(arrival.folder, {})[arrival.entry.key] = arrival
            else:
                self._staging.news[None].places.append(arrival.place)
        return wanted

    def _fetched(self, arrival: _Arrival, raw: bytes, source: str) -> None:
        folder, entry, place = arrival
        if place.side == SENT:
            mail = delivery.original(raw)
            news = self._staging.news[found := identity(mail)]
            news.addresses = addresses.of_sent(mail)
            news.places.append(place._replace(identity=found))
            return
        news = self._staging.news[found := self._staging.keep(raw, source)]
        verdict = headers.stamped_verdict(raw)
        is_stamped = verdict == "spam" if place.side == "spam" else verdict is not None
        news.arrives(place._replace(identity=found, ours=entry.ours or is_stamped))
        news.mark(filed=entry.ours, overruled=verdict is not None and not is_stamped)
        is_watched = folder.role is not Role.HAM and place.folder in self._remembered
        news.mark(delivered=is_watched, archived=folder.role is Role.HAM)
        if verdict == "spam" and folder.role is Role.INBOX:
            self._flagged_in_inbox.append(found)

    def _find_rescued(self) -> None:
        """Flagged mail in the inbox was brought back, if flagged mail goes to Junk by itself."""
        if self._flagged_in_inbox:
            places = (place for news in self._staging.news.values() for place in news.places)
            filed = sum(p.side == "spam" and p.ours and not p.seen for p in places)
            filed += self._store.places.count_filed() if self._store else 0
            for each in self._flagged_in_inbox:
                self._staging.news[each].mark(overruled=filed >= len(self._flagged_in_inbox))

    def _conflicts(self) -> list[Place]:
        """The remembered copies, in folders not listed now, that contradict a new copy."""
        if not self._store or self._remembered.keys() <= self._staging.folders.keys():
            return []
        return [
            place
            for found, news in self._staging.news.items()
            if found and news.movement.came
            for place in self._store.places.of_mail(found)
            if OPPOSITE.get(place.side) in news.movement.came
            and place.folder not in self._staging.folders
            and place.folder not in self._staging.vanished
        ]

    def _places(self, name: str) -> dict[str, Place]:
        return self._store.places.in_folder(name) if self._store else {}

    def _gone(self, places: Iterable[Place], from_inbox: bool = False) -> None:
        for place in places:
            self._staging.news[place.identity].leaves(place)
            self._staging.news[place.identity].mark(left_inbox=from_inbox)


def _no_longer_there(name: str, places: Sequence[Place]) -> list[Place]:
    """Those of a folder's places that a look at the disk shows to be out of date."""
    if not os.path.isabs(name) or os.path.isfile(os.path.dirname(name)):
        return []  # It is on a server, or is one label of a Takeout file.
    if not os.path.exists(name):
        return list(places)
    with suppress(OSError, IllegalArgumentException):
        if account := accounts.one_folder(name, "spam"):
            keys = {entry.key for folder in account.folders() for entry in account.entries(folder)}
            return [place for place in places if place.key not in keys]
        records = readers.read(name, Options(labelled=False, expects_mail=True))
        present = {_identity(raw_mail(record)) for record in records}
        return [place for place in places if place.identity not in present]
    return []


def _side(folder: Folder) -> str:
    """What the folder teaches: a label, correspondents, or nothing."""
    return SENT if folder.role is Role.SENT else folder.role.label or ""


def _identity(raw: bytes) -> bytes:
    return identity(delivery.original(raw))


def _key(label: str, identity: bytes) -> str:
    return f"{label} {identity.hex()}"
