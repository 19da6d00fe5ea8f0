"""The mailboxes under a directory, and the folder names that their paths stand for.

Maildir++ writes the folder Work/2024 as `.Work.2024`, mbsync as `Work/2024` or `Work/.2024`,
Thunderbird as `Work.sbd/2024`, and Apple Mail as `Work.mbox/2024.mbox`.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from classifier.readers.mailboxes import apple, compression, maildir, mbox, roles, single
from classifier.readers.mailboxes.account import Mailbox
from classifier.readers.mailboxes.roles import Role

_SUFFIX = re.compile(r"(\.(sbd|mbox|imapmbox|mbx|maildir|gz|bz2|xz|zst))+$", re.I)
# Where a Thunderbird profile keeps articles, which are nobody's mail.
_ARTICLES = (("Mail", "Feeds"), ("News",))


class Found(NamedTuple):
    """A mailbox, with the names of the folders above it and then its own."""

    names: tuple[str, ...]
    path: Path
    mailbox: Mailbox


def role_of(path: Path) -> Role:
    """The role of a mailbox, going by its own name and not by where it is kept."""
    path = path.absolute()
    if path.name in ("cur", "new") or apple.exported(path.parent) == path:
        path = path.parent
    return roles.of_path(_names(path))


def may_be_ham(path: Path, note: Callable[[str], None]) -> bool:
    """Whether a path that was given as ham can be taken for it. `note` hears why not.

    A pattern such as `Maildir/.*` brings in Junk and Trash unnoticed. One mail is always taken.
    """
    role = role_of(path)
    if role not in (Role.JUNK, Role.TRASH) or not (path.is_dir() or is_mbox(path)):
        return True
    note(f"{path}: left out, since a {role} folder is not ham; if this one is, rename it")
    return False


def walk(root: Path, note: Callable[[str], None], stray: Callable[[Path], None]) -> Iterator[Found]:
    """Every mailbox at or under the root. `stray` hears of each mail that is in none."""
    is_profile = (root / "prefs.js").is_file()
    visited = set()
    waiting: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    while waiting:
        path, names = waiting.pop()
        if (real := path.resolve()) in visited or (is_profile and names in _ARTICLES):
            continue
        visited.add(real)
        mailbox, below = open_mailbox(path, note)
        if mailbox:
            own = names or names_of_root(root, bool(below))
            yield Found(own, real, mailbox)
        for each in sorted(below, reverse=True):
            if each.suffix.lower() in single.SUFFIXES and each.is_file():
                stray(each)
            else:
                waiting.append((each, names + _names(each)))


def is_a_programs(root: Path) -> bool:
    """Whether the directory is an account of Thunderbird's or Apple Mail's, inbox or none."""
    return any(
        each.suffix == ".msf" or (each.suffix == ".mbox" and each.is_dir())
        for each in root.iterdir()
    )


def is_mbox(path: Path) -> bool:
    """Whether the path is an mbox file, or is compressed and so may be one."""
    head = head_of(path) if path.is_file() else b""
    return mbox.recognises(head) or compression.recognises(head)


def head_of(path: Path) -> bytes:
    """The start of a file."""
    with open(path, "rb") as file:
        return file.read(single.SNIFF_BYTES)


def open_mailbox(path: Path, note: Callable[[str], None]) -> tuple[Mailbox | None, list[Path]]:
    """The mailbox at the path if there is one, and the paths in it where more may be."""
    if path.is_file():
        head = head_of(path)
        is_emptied = not head and path.with_name(path.name + ".msf").exists()
        return mbox.Mbox(path) if is_emptied or mbox.recognises(head) else None, []
    if not path.is_dir():
        return None, []
    if maildir.recognises(path):
        return maildir.Maildir(path, note), [path / name for name in maildir.subfolders(path)]
    if file := apple.exported(path):
        return mbox.Mbox(file), apple.subfolders(path)
    if apple.recognises(path):
        return apple.AppleMailbox(path, note), apple.subfolders(path)
    return None, [p for p in path.iterdir() if p.name[0] != "." or maildir.recognises(p)]


def _names(path: Path) -> tuple[str, ...]:
    name = _SUFFIX.sub("", path.name) or path.name
    return tuple(map(roles.decode_name, name[1:].split(".") if name[:1] == "." else [name]))


def names_of_root(root: Path, has_subfolders: bool) -> tuple[str, ...]:
    """The top of a Maildir is the inbox, unless it is itself one folder of a larger account."""
    is_folder = not maildir.recognises(root) or (root.parent / "cur").is_dir()
    is_special = not has_subfolders and role_of(root) is not Role.HAM
    return _names(root) if is_folder or is_special else ("INBOX",)
