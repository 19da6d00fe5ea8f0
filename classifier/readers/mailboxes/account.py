"""A mail account as the filter learns it, whether it is on disk or on a server."""

import time
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from os import stat
from typing import NamedTuple, Protocol

from attrs import frozen

from classifier.files import PathLike
from classifier.readers.mailboxes.roles import Role

# The coarsest clock that a file system keeps, FAT's. A second change within it may not show.
_CLOCK_TICK_SECONDS = 2


@frozen
class Folder:
    """One folder of an account. Its name is unique there, and fit to print."""

    name: str
    role: Role
    #: Where it is on disk, if it is there and has that place to itself.
    path: str = ""


class Entry(NamedTuple):
    """What is known of a mail without fetching it."""

    #: Names the mail for as long as it stays in its folder, however its flags change.
    key: str
    #: Whether it has been read, answered or flagged.
    seen: bool
    #: When it came, in seconds since 1970.
    arrived: int
    #: Whether the filter, and not a person, put it or left it in this folder.
    ours: bool = False


class Account(Protocol):
    """Folders of mail. Every method may raise OSError."""

    @property
    def name(self) -> str:
        """Tells this account from any other, also in a later run."""

    def folders(self) -> list[Folder]:
        """Every folder that can hold mail."""

    def version(self, folder: Folder) -> str | None:
        """A text that changes whenever the folder's entries do, or None if there is no telling.

        It is much cheaper than `entries`. Take it first, so that no change goes unnoticed.
        """

    def entries(self, folder: Folder) -> list[Entry]:
        """The folder's mails, less those that are marked as deleted."""

    def fetch(self, folder: Folder, keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """Each key with its raw mail, in any order. Skips what has gone, or is no mail."""

    def source(self, folder: Folder, key: str) -> str:
        """Where a person would find the mail."""


class Mailbox(Protocol):
    """One folder on disk. Its methods are those of `Account`, for that folder."""

    def version(self) -> str | None: ...

    def entries(self) -> list[Entry]: ...

    def fetch(self, keys: Collection[str]) -> Iterator[tuple[str, bytes]]: ...

    def source(self, key: str) -> str: ...


def version_of(paths: Iterable[PathLike]) -> str | None:
    """A hash of the names, sizes and times of files or directories. None if one just changed."""
    digest = blake2b(digest_size=16)
    now = time.time()
    for path in paths:
        try:
            status = stat(path)
        except FileNotFoundError:
            return None
        if abs(now - status.st_mtime) < _CLOCK_TICK_SECONDS:
            return None
        digest.update(ascii((str(path), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()
