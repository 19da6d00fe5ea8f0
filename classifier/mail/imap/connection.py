"""The IMAP commands that we use. None of them changes a mail, or marks one as read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

from imapclient import IMAPClient

from classifier.mail.imap import login, waiting
from classifier.mail.imap.errors import RefusedError, ServerError, translated
from classifier.mail.imap.settings import Settings

#: UIDs in one command, which RFC 7162 says to keep under 8,192 bytes.
MAX_UIDS = 700
#: The bits for the two kinds of keyword.
JUNK, NOT_JUNK = 1, 2
# With and without "$": RFC 9051's spellings, then Apple Mail's and Thunderbird's.
_KEYWORDS = {b"junk": JUNK, b"notjunk": NOT_JUNK, b"nonjunk": NOT_JUNK}
#: Searches for the mail that may be moved, and for the mail that must stay.
UNTOUCHED = "UNSEEN UNANSWERED UNFLAGGED UNDELETED"
TOUCHED = "UNDELETED OR SEEN OR ANSWERED FLAGGED"


class Listing(NamedTuple):
    """What a folder holds, less the mail that is marked as deleted."""

    validity: int
    uids: list[int]
    #: The mail that has not been read, answered or flagged.
    untouched: set[int]
    #: UID -> its `JUNK` and `NOT_JUNK` bits, for the mail that has any.
    keywords: dict[int, int]

    def version(self) -> str:
        """A hash of all of it."""
        facts = self.validity, self.uids, sorted(self.untouched), sorted(self.keywords.items())
        return blake2b(repr(facts).encode(), digest_size=16).hexdigest()


class Connection:
    """One session with the server. Every method may raise ServerError."""

    def __init__(self, client: IMAPClient) -> None:
        self._client = client
        self.host: str = client.host
        self._folder: str | None = None
        self._selected: dict[bytes, Any] = {}

    def can(self, capability: str) -> bool:
        """Whether the server has the extension."""
        with translated(self.host):
            return bool(self._client.has_capability(capability))

    def folders(self) -> list[tuple[str, str, set[str]]]:
        """Each folder's name, the separator in it, and its marks in lower case."""
        with translated(self.host):
            return [
                (name, (separator or b"").decode(), {mark.decode().lower() for mark in marks})
                for marks, separator, name in self._client.list_folders()
            ]

    def shared_prefixes(self) -> tuple[str, ...]:
        """How the names of other people's folders start."""
        if not self.can("NAMESPACE"):
            return ()
        with translated(self.host):
            own, *others = self._client.namespace()
        own_prefixes = [prefix for prefix, _ in own or ()]
        prefixes = (prefix for spaces in others for prefix, _ in spaces or ())
        # Some servers keep shared folders at the top, and the user's own under "INBOX.".
        return tuple(prefix for prefix in prefixes if prefix or "" not in own_prefixes)

    def status(self, folder: str) -> str:
        """A text that changes when mail comes, goes or is read, without opening the folder."""
        items = ["UIDVALIDITY", "UIDNEXT", "MESSAGES", "UNSEEN"]
        items += ["HIGHESTMODSEQ"] if self.can("CONDSTORE") else []
        with translated(self.host):
            return repr(sorted(self._client.folder_status(folder, items).items()))

    def open(self, folder: str, *, writable: bool = False) -> int:
        """Select the folder for the commands that follow, and return its UIDVALIDITY."""
        self._folder = None
        with translated(self.host):
            self._selected = self._client.select_folder(folder, readonly=not writable)
        self._folder = folder
        waiting.take_news(self._client)  # The folder's size is no news.
        return int(self._selected.get(b"UIDVALIDITY", 0))

    def return_to(self, folder: str, validity: int, *, writable: bool = False) -> None:
        """`open` a folder whose UIDs we hold. Raises ServerError if they now mean other mail."""
        if writable or folder != self._folder:
            self.open(folder, writable=writable)
        if self._selected.get(b"UIDVALIDITY", 0) != validity:
            raise ServerError(f"{self.host}: {folder} was made anew while we read it; try again")

    def listing(self, folder: str) -> Listing:
        """Open the folder and list it. Searching is far quicker than fetching all flags."""
        validity = self.open(folder)
        uids, untouched = self.search("UNDELETED"), set(self.search(UNTOUCHED))
        keywords: dict[int, int] = {}
        for flag in self._selected.get(b"FLAGS", ()):
            if bit := _KEYWORDS.get(flag.lower().removeprefix(b"$")):
                for uid in self.search(f"UNDELETED KEYWORD {flag.decode()}"):
                    keywords[uid] = keywords.get(uid, 0) | bit
        return Listing(validity, uids, untouched, keywords)

    def search(self, criteria: str) -> list[int]:
        """The UIDs of the matching mail in the open folder, in order."""
        with translated(self.host):
            return sorted(self._client.search(criteria))

    def present(self, uids: Sequence[int], criteria: str = "ALL") -> set[int]:
        """Which of at most `MAX_UIDS` mails are still in the open folder, and match."""
        return set(self.search(f"UID {_joined(uids)} {criteria}")).intersection(uids)

    def fetch(self, uids: Sequence[int], items: Sequence[str]) -> list[Any]:
        """The answers as imaplib gives them, less any mail that the server cannot read."""
        imap = self._client._imap
        try:
            with translated(self.host):
                status, answers = imap.uid("FETCH", _joined(uids), f"({' '.join(items)})")
                if status != "OK":
                    raise imap.error(answers[0].decode(errors="replace"))
                return list(filter(None, answers))
        except RefusedError as error:
            if login.is_passing(error):
                raise
        if len(uids) == 1:
            return []
        # Some servers refuse the whole command for the sake of one mail.
        half = len(uids) // 2
        return self.fetch(uids[:half], items) + self.fetch(uids[half:], items)

    def move(self, uids: Sequence[int], folder: str) -> None:
        """Move mail from the open folder, or only copy it if the server has no MOVE."""
        send = self._client.move if self.can("MOVE") else self._client.copy
        with translated(self.host):
            send(uids, folder)

    def expunge(self, uids: Sequence[int]) -> None:
        """Remove just these mails. A plain EXPUNGE would take all that is marked as deleted."""
        with translated(self.host):
            self._client.add_flags(uids, [b"\\Deleted"], silent=True)
            self._client.uid_expunge(uids)

    def wait(self, seconds: float) -> bool:
        """Wait that long at most, and say whether the open folder was reported to have changed."""
        with translated(self.host):
            return waiting.for_news(self._client, seconds, can_idle=self.can("IDLE"))


@contextmanager
def connected(settings: Settings, secret: str) -> Iterator[Connection]:
    """A session for the length of the block. Raises as `login.log_in` does."""
    client = login.log_in(settings, secret)
    try:
        yield Connection(client)
        with suppress(ServerError), translated(settings.host):
            client.logout()
    finally:
        login.hang_up(client)


def batches(uids: Iterable[int]) -> Iterator[list[int]]:
    """The UIDs, as many at a time as one command takes."""
    rest = iter(uids)
    return iter(lambda: list(islice(rest, MAX_UIDS)), [])


def _joined(uids: Sequence[int]) -> str:
    return ",".join(map(str, uids))
