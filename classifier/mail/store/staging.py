"""Holding all of `learn`'s input until it is read whole, with the mails' text on disk."""

import pickle
from collections import defaultdict
from io import SEEK_END
from tempfile import SpooledTemporaryFile

from attrs import Factory, define

from classifier.mail.store.standing import Movement, Place
from classifier.mail.store.stored_mail import StoredMail, to_stored
from classifier.printable import visible

# Bytes held in memory before the rest goes to a temporary file.
_IN_MEMORY_BYTES = 32_000_000


@define
class News:
    """What one command has found out about one mail."""

    #: Where its text is in the spool, if it was read.
    offset: int | None = None
    source: str = ""
    #: The label that the user gave to this very mail.
    named: str | None = None
    #: Its labels among many mails that lie in no folder.
    listed: tuple[str, ...] = ()
    #: Its copies that are new or have new flags, and those that have gone.
    places: list[Place] = Factory(list)
    gone: list[Place] = Factory(list)
    movement: Movement = Factory(Movement)
    #: If the user sent it: its addresses, each with whether it is the user's own.
    addresses: list[tuple[str, bool]] | None = None

    def __bool__(self) -> bool:
        """Whether there is anything to store. A mail may have been read where it lay before."""
        return bool(self.named or self.listed or self.places or self.gone)

    def arrives(self, place: Place) -> None:
        self.places.append(place)
        self.movement = self.movement._replace(came=(*self.movement.came, place.side))

    def leaves(self, place: Place) -> None:
        self.gone.append(place)
        self.movement = self.movement._replace(went=(*self.movement.went, place.side))

    def mark(self, **facts: bool) -> None:
        """Set those of `Movement`'s flags that are given as true."""
        if true := {name: True for name, fact in facts.items() if fact}:
            self.movement = self.movement._replace(**true)  # type: ignore[arg-type]


class Staging:
    """Everything that one command will store. Close it afterwards."""

    def __init__(self) -> None:
        #: By identity. Under None are the places of mails that were not fetched.
        self.news: defaultdict[bytes | None, News] = defaultdict(News)
        #: The folders that were listed: name -> account and version.
        self.folders: dict[str, tuple[str, str | None]] = {}
        #: The folders that no longer exist.
        self.vanished: list[str] = []
        #: How many mails lie where they lay before.
        self.unchanged = 0
        # The file has no name, so nobody else can read it or write to it.
        self._spool = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115

    def close(self) -> None:
        self._spool.close()

    def keep(self, raw: bytes, source: str) -> bytes:
        """Hold a mail's text, and return its identity."""
        mail = to_stored(raw)
        news = self.news[mail.identity]
        if news.offset is None:
            news.offset, news.source = self._spool.seek(0, SEEK_END), visible(source)
            pickle.dump(tuple(mail), self._spool)
        return mail.identity

    def text(self, news: News) -> StoredMail | None:
        if news.offset is None:
            return None
        self._spool.seek(news.offset)
        return StoredMail(*pickle.load(self._spool))
