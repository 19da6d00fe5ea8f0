"""A Maildir: one mail a file, in `cur/` and `new/`."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from classifier.readers.mailboxes import single
from classifier.readers.mailboxes.account import Entry, version_of
from classifier.readers.record import Options, Record

# In the order that mail moves, so a mail that moves while we list is seen at least once.
_HOLDERS = ("new", "cur")
# A name is a lasting key, ":2," and flags. Where ":" is not allowed, another sign stands for it.
_FLAGS = re.compile(r"(?:[:!;\uf022]|_(?=2,[A-Za-z]*$))2,([A-Za-z]*)")
# Seen, replied to, flagged.
_SEEN = frozenset("SRF")
# A file that is renamed this often between listing and reading it is taken as gone.
_ATTEMPTS = 5


def recognises(path: Path) -> bool:
    """Whether the path is a Maildir. A copy may have lost its empty folders."""
    if (path / "cur").is_dir():
        return True
    return (path / "new").is_dir() and all(name.startswith(".") for name in subfolders(path))


def read(path: Path, options: Options) -> Iterator[Record]:
    """The Maildir's own mails, less those flagged as trashed. Subfolders are only named."""
    if names := ", ".join(subfolders(path)):
        options.note(f"{path}: left out the subfolders {names}; name each to read it")
    mailbox = Maildir(path, options.note)
    for key, raw in mailbox.fetch(sorted(mailbox.list_files())):
        yield Record(mailbox.source(key), None, raw)
    if mailbox.deleted:
        options.note(f"{path}: left out {mailbox.deleted} deleted")


def subfolders(path: Path) -> list[str]:
    """The names of the directories that a Maildir has beside its own three."""
    names = (entry.name for entry in path.iterdir() if entry.is_dir())
    return sorted(name for name in names if name not in (*_HOLDERS, "tmp"))


class Maildir:
    """A `Mailbox` whose keys are the files' names without their flags."""

    def __init__(self, path: Path, note: Callable[[str], None]) -> None:
        self._path, self._note = path, note
        self._holders = [path / name for name in _HOLDERS if (path / name).is_dir()]
        self._files: dict[str, str] = {}
        #: How many mails `fetch` has found to be trashed or gone.
        self.deleted = 0

    def version(self) -> str | None:
        return version_of(self._holders)  # A new flag is a new name, so the directories tell all.

    def entries(self) -> list[Entry]:
        found = []
        for key, file in self.list_files().items():
            flags = _flags(file)
            if "T" not in flags:
                # Thunderbird's files end in .eml, and have no flags to say that they are unread.
                seen = not _SEEN.isdisjoint(flags) or file.endswith(".eml")
                found.append(Entry(key, seen, _arrived(file)))
        return found

    def fetch(self, keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
        if not self._files:
            self.list_files()
        for key in keys:
            data = self._read(key)
            if data is None or "T" in _flags(self._files[key]):
                self.deleted += 1
            elif raw := single.from_mailbox(data, self._files[key], self._note):
                yield key, raw

    def source(self, key: str) -> str:
        return self._files.get(key) or os.path.join(self._path, "cur", key)

    def list_files(self) -> dict[str, str]:
        """Each mail's key -> its file. Lists twice, as a listing can miss a file being renamed."""
        self._files = {
            _FLAGS.split(entry.name)[0]: entry.path
            for holder in self._holders * 2
            for entry in list(os.scandir(holder))
            if entry.is_file() and not entry.name.startswith((".", "dovecot"))
        }
        return self._files

    def _read(self, key: str) -> bytes | None:
        """A file's bytes, under whatever name it has by now, or None if it is gone."""
        for _ in range(_ATTEMPTS):
            if key not in self._files:
                break
            try:
                with open(self._files[key], "rb", buffering=0) as file:
                    return file.readall()
            except FileNotFoundError:
                self.list_files()
        return None


def _flags(file: str) -> str:
    found = _FLAGS.search(os.path.basename(file))
    return found[1] if found else ""


def _arrived(file: str) -> int:
    try:
        return int(os.stat(file).st_mtime)
    except FileNotFoundError:  # It has just been renamed, so someone is reading it.
        return int(time.time())
