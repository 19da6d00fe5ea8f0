"""A Maildir: one mail a file, in `cur/` and `new/`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from classifier.readers.record import Options, Record

# In the order that mail moves, so a mail that moves while we list is seen at least once.
_HOLDERS = ("new", "cur")
# A name is a lasting key and then flags, after ":2,", or "!2," or ";2," where ":" is not allowed.
_FLAGS = re.compile(r"[:!;]2,")
# A file that is renamed this often between listing and reading it is taken as gone.
_ATTEMPTS = 5


def recognises(path: Path) -> bool:
    """Whether the path is a Maildir. A copy may have lost its empty folders."""
    if (path / "cur").is_dir():
        return True
    return (path / "new").is_dir() and all(name.startswith(".") for name in _subfolders(path))


def read(path: Path, options: Options) -> Iterator[Record]:
    """The Maildir's own mails, less those flagged as trashed. Subfolders are only named."""
    if subfolders := _subfolders(path):
        options.note(
            f"{path}: left out the subfolders {', '.join(subfolders)}; name each to read it"
        )
    files = _list(path)
    trashed = gone = 0
    for key in sorted(files):
        raw = _fetch(path, key, files)
        if raw is None:
            gone += 1
        elif "T" in "".join(_FLAGS.split(os.path.basename(files[key]))[1:]):
            trashed += 1
        else:
            yield Record(files[key], None, raw)
    if trashed or gone:
        options.note(f"{path}: left out {trashed + gone} deleted")


def _fetch(path: Path, key: str, files: dict[str, str]) -> bytes | None:
    """A mail's bytes, or None if it is gone. Brings `files` up to date if it was renamed."""
    for _ in range(_ATTEMPTS):
        if key not in files:
            break
        try:
            with open(files[key], "rb") as file:
                return file.read()
        except FileNotFoundError:
            files.clear()
            files.update(_list(path))
    return None


def _list(path: Path) -> dict[str, str]:
    """Each mail's key -> its file. Lists twice, as a listing can miss a file being renamed."""
    folders = [path / name for name in _HOLDERS if (path / name).is_dir()]
    return {
        _FLAGS.split(entry.name)[0]: entry.path
        for folder in folders * 2
        for entry in list(os.scandir(folder))
        if entry.is_file() and not entry.name.startswith((".", "dovecot"))
    }


def _subfolders(path: Path) -> list[str]:
    names = (entry.name for entry in path.iterdir() if entry.is_dir())
    return sorted(name for name in names if name not in (*_HOLDERS, "tmp"))
