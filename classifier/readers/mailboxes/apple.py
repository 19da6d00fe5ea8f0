"""Apple Mail's `NAME.mbox` directory: `.emlx` files deep inside it, or an exported mbox."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from classifier.readers.mailboxes import emlx, single
from classifier.readers.mailboxes.account import Entry, version_of
from classifier.readers.record import Options, Record

_SUFFIXES = (".mbox", ".imapmbox")


def recognises(path: Path) -> bool:
    """Whether the directory is a mailbox that Mail keeps, and not one that it exported."""
    if path.suffix not in _SUFFIXES or exported(path):
        return False
    # Mail keeps its files further down, so a directory of somebody's own files is not Mail's.
    return all(each.is_dir() or each.name.startswith((".", "Info.")) for each in path.iterdir())


def exported(path: Path) -> Path | None:
    """The mbox file in a directory that Mail exported, or None if it is no such directory."""
    is_export = path.suffix in _SUFFIXES or (path / "table_of_contents").is_file()
    return path / "mbox" if is_export and (path / "mbox").is_file() else None


def subfolders(path: Path) -> list[Path]:
    """The mailboxes directly inside this one."""
    return sorted(each for each in path.iterdir() if each.suffix in _SUFFIXES and each.is_dir())


def read(path: Path, options: Options) -> Iterator[Record]:
    """The mailbox's own mails, less the deleted ones. Subfolders are only named."""
    if names := ", ".join(each.name for each in subfolders(path)):
        options.note(f"{path}: left out the subfolders {names}; name each to read it")
    mailbox = AppleMailbox(path, options.note)
    keys = [entry.key for entry in mailbox.entries()]
    for key, raw in mailbox.fetch(keys):
        yield Record(mailbox.source(key), None, raw)
    if deleted := len(mailbox.files) - len(keys):
        options.note(f"{path}: left out {deleted} deleted")


class AppleMailbox:
    """A `Mailbox` of `.emlx` files. A mail's key is its file's path inside the mailbox."""

    def __init__(self, path: Path, note: Callable[[str], None]) -> None:
        self._path, self._note = os.fspath(path), note
        self.files: list[str] = []

    def version(self) -> str | None:
        return version_of(self._list())

    def entries(self) -> list[Entry]:
        found = []
        self.files = self._list()
        for file in self.files:
            with suppress(FileNotFoundError):
                seen, deleted, arrived = emlx.properties(file)
                if not deleted:
                    found.append(Entry(file[len(self._path) + 1 :], seen, arrived))
        return found

    def fetch(self, keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
        for key in keys:
            try:
                data = Path(self.source(key)).read_bytes()
            except FileNotFoundError:
                continue
            if raw := single.from_mailbox(data, self.source(key), self._note):
                yield key, raw

    def source(self, key: str) -> str:
        return os.path.join(self._path, key)

    def _list(self) -> list[str]:
        files = []
        for parent, below, names in os.walk(self._path, onerror=_raise):
            below[:] = [n for n in below if not n.endswith(_SUFFIXES) and n != "Attachments"]
            files += [os.path.join(parent, n) for n in names if n.endswith(".emlx") and n[0] != "."]
        return sorted(files)


def _raise(error: OSError) -> None:
    """A directory that may not be read must not pass for an empty one."""
    raise error
