"""An IMAP account as the store learns it, which keeps the ledger in step with the server."""

from collections.abc import Callable, Collection, Iterable, Iterator

from classifier.mail.imap import answers, bodies, folders, tracking
from classifier.mail.imap.connection import Connection, Listing, batches
from classifier.mail.imap.errors import RefusedError
from classifier.mail.imap.folders import INBOX
from classifier.mail.imap.ledger import Copy, Fate, Ledger
from classifier.mail.imap.settings import Settings
from classifier.readers.mailboxes.account import Entry, Folder
from classifier.readers.mailboxes.roles import Role

# New mail is kept in memory between learning and judging it, up to this many bytes.
_MAX_KEPT_BYTES = 64_000_000


class ImapAccount:
    """An `Account` for the length of one sweep. Its keys are UIDVALIDITY and UID."""

    def __init__(
        self,
        connection: Connection,
        ledger: Ledger,
        settings: Settings,
        note: Callable[[str], None],
    ) -> None:
        self.connection, self.ledger, self._note = connection, ledger, note
        self.name = f"imap://{settings.user}@{settings.host}"
        found, self.junk = folders.survey(connection, settings.junk)
        self._folders = {folder.name: folder for folder in found}
        #: The latest listing of each folder that has been listed.
        self.listings: dict[str, Listing] = {}
        self._versions: dict[str, str] = {}
        self._kept: dict[bytes, bytes] = {}
        self._room = _MAX_KEPT_BYTES

    def folders(self) -> list[Folder]:
        self._folders = {name: each for name, each in self._folders.items() if self._can_read(each)}
        return list(self._folders.values())

    def version(self, folder: Folder) -> str | None:
        if folder.name not in self._versions:
            self._versions[folder.name] = self.connection.status(folder.name)
        return self._versions[folder.name]

    def entries(self, folder: Folder) -> list[Entry]:
        validity, _, untouched, _ = self.listings.get(folder.name) or self.refresh(folder.name)
        # Undoing teaches nothing, even if the user read the mail while it lay in Junk.
        undone = self.ledger.with_fate(INBOX, Fate.UNDONE) if folder.name == INBOX else []
        unseen = untouched.union(copy.uid for copy in undone)
        return [
            Entry(f"{validity}.{uid}", uid not in unseen, arrived, bool(ours))
            for uid, _, arrived, _, ours in self.ledger.copies(folder.name)
        ]

    def fetch(self, folder: Folder, keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
        by_uid = {int(key.partition(".")[2]): key for key in keys}
        copies = (self.ledger.copy(folder.name, uid) for uid in by_uid)
        for copy, raw in self.mails(folder.name, filter(None, copies)):
            yield by_uid[copy.uid], raw

    def source(self, folder: Folder, key: str) -> str:
        return f"{folder.name}, UID {key.partition('.')[2]}"

    def ham_folders(self) -> list[str]:
        """The names of the inbox, the archives and the user's own folders."""
        return [folder.name for folder in self.folders() if folder.role.label == "ham"]

    def has(self, name: str) -> bool:
        """Whether there is a folder of this name."""
        return name in self._folders

    def refresh(self, name: str) -> Listing:
        """List the folder afresh, and record which mail has come and gone. None is fetched."""
        listing = self.listings[name] = self.connection.listing(name)
        version = self._versions[name] = listing.version()
        if self.ledger.folder(name) != (listing.validity, version):
            known = self.ledger.uids(name)
            is_valid = self.ledger.folder(name)[0] == listing.validity
            staying = known.intersection(listing.uids) if is_valid else set()
            new = self._describe([uid for uid in listing.uids if uid not in staying])
            self.ledger.update_folder(name, listing.validity, version, known - staying, new)
            self.ledger.commit_in_time()
        return listing

    def mark_start(self) -> None:
        """Record that the mail which is in the inbox now is not new."""
        validity, uids, _, _ = self.refresh(INBOX)
        last_arrival = max((copy.arrived for copy in self.ledger.copies(INBOX)), default=0)
        self.ledger.note("start", tracking.Start(validity, max(uids, default=0), last_arrival))

    def catch_up(self, name: str) -> None:
        """List the inbox or Junk, and fetch the mail that has newly turned up there."""
        self.refresh(name)
        unknown = self.ledger.copies_of(name, b"")
        start = self._start()
        if name == INBOX and self.listings[INBOX].validity == start.validity:
            unknown = [copy for copy in unknown if copy.uid > start.last_uid]
        self.identify(name, unknown)

    def identify(self, name: str, copies: Iterable[Copy]) -> None:
        """Give the copies their fingerprints and fates, and keep their bytes for later."""
        for copy, raw in self.mails(name, copies):
            if len(raw) <= self._room and copy.fingerprint not in self._kept:
                self._kept[copy.fingerprint] = raw
                self._room -= len(raw)

    def mails(self, name: str, copies: Iterable[Copy]) -> Iterator[tuple[Copy, bytes]]:
        """Each copy in a folder that has been listed, with its raw mail. Skips what has gone."""
        wanted = {}
        for copy in copies:
            if copy.fingerprint in self._kept:
                yield copy, self._kept[copy.fingerprint]
            else:
                wanted[copy.uid] = copy
        for batch in bodies.in_batches({uid: copy.size for uid, copy in wanted.items()}):
            self.connection.return_to(name, self.listings[name].validity)
            raws = bodies.fetch(self.connection, batch)
            yield from zip(self._meet(name, wanted, raws), raws.values(), strict=True)

    def _meet(self, name: str, copies: dict[int, Copy], raws: dict[int, bytes]) -> Iterable[Copy]:
        """The copies that were fetched, each with its fingerprint."""
        role, validity, start = (
            self._folders[name].role,
            self.listings[name].validity,
            self._start(),
        )
        met = []
        for uid, raw in raws.items():
            copy = copies[uid]
            if role.label and not copy.fingerprint:
                copy = copy._replace(fingerprint=tracking.fingerprint(raw))
                is_old = start.includes(copy, validity)
                fate = tracking.fate_on_meeting(self.ledger, copy, role, self.junk, is_old)
                copy = copy._replace(ours=tracking.is_ours(role, fate))
                self.ledger.set_fate([copy.fingerprint], fate)
                self.ledger.put(name, [copy])
            met.append(copy)
        self.ledger.commit_in_time()
        return met

    def _start(self) -> tracking.Start:
        return tracking.Start(*self.ledger.recall("start"))

    def _describe(self, uids: Collection[int]) -> Iterator[Copy]:
        for batch in batches(uids):
            yield from answers.copies(self.connection.fetch(batch, ["RFC822.SIZE", "INTERNALDATE"]))

    def _can_read(self, folder: Folder) -> bool:
        """False for a folder that has just been deleted, or that we may not open."""
        try:
            if folder.role.label or folder.role is Role.SENT:
                self.version(folder)
        except RefusedError as error:
            self._note(f"{error}; left out the folder {folder.name}")
            return False
        return True
