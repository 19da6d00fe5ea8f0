"""A folder of texts or mails, or a folder whose subfolders name the labels."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from attrs import evolve

from classifier.errors import Advice, IllegalArgumentException
from classifier.readers.mailboxes import apple, maildir
from classifier.readers.record import GIVEN, Options, Record

FileReader = Callable[[str, Options], Iterator[Record]]

# What file managers and mail clients leave beside people's files.
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", ".msf", ".dat", "filterlog.html")
_SUBFOLDERS = "subfolders; name each one to read it"


def read(path: Path, options: Options, read_file: FileReader) -> Iterator[Record]:
    """The records of the folder's files, in order of name."""
    if (mails := _read_mailbox(path, options, read_file)) is not None:
        yield from mails
    elif options.needs_labels:
        yield from _read_labels(path, options, read_file)
    elif options.given is None:
        yield from _read_all(path, options, read_file)
    else:
        # A subfolder of the ham may well be the Junk folder.
        names, subfolders = _listing(path)
        _say_left_out(path, subfolders, _SUBFOLDERS, options)
        others = set(filter(_is_no_ham, names)) if options.given == "ham" else set()
        _say_left_out(path, sorted(others), "no ham, by their names", options)
        for name in names:
            if name not in others:
                yield from read_file(name, options)


def may_be_ham(path: Path, options: Options) -> bool:
    """Whether a path that was given as ham is not a Junk or Trash folder. A note says if it is."""
    from classifier.readers.mailboxes import tree

    return tree.may_be_ham(path, options.note)


def _is_no_ham(file: str) -> bool:
    """Whether the file is the mbox of a folder such as Junk or Sent."""
    from classifier.readers.mailboxes import tree

    if file.endswith((".eml", ".txt")):  # Most files are, and there may be very many.
        return False
    return tree.role_of(Path(file)).label != "ham" and tree.is_mbox(Path(file))


def _read_mailbox(path: Path, options: Options, read_file: FileReader) -> Iterator[Record] | None:
    """The mails in a directory that is one mailbox, or None for any other directory."""
    if maildir.recognises(path):
        return maildir.read(path, options)
    if file := apple.exported(path):
        _say_left_out(path, [*map(str, apple.subfolders(path))], _SUBFOLDERS, options)
        return read_file(str(file), options)
    return apple.read(path, options) if apple.recognises(path) else None


def _read_labels(path: Path, options: Options, read_file: FileReader) -> Iterator[Record]:
    names, subfolders = _listing(path)
    if not subfolders:
        raise IllegalArgumentException(
            Advice(
                f"{path}: no subfolders name the labels", "give the folder with {} or {}", *GIVEN
            )
        )
    _say_left_out(path, names, "files that are in no label's subfolder", options)
    for subfolder in map(Path, subfolders):
        label = subfolder.name.removesuffix(".mbox").strip()
        for record in _read_all(subfolder, evolve(options, given=label), read_file):
            yield Record(record.source, label, record.body)


def _read_all(path: Path, options: Options, read_file: FileReader) -> Iterator[Record]:
    if (mails := _read_mailbox(path, options, read_file)) is not None:
        yield from mails
        return
    names, subfolders = _listing(path)
    for name in names:
        yield from read_file(name, options)
    for subfolder in map(Path, subfolders):
        if not path.resolve().is_relative_to(subfolder.resolve()):  # A link back up never ends.
            yield from _read_all(subfolder, options, read_file)


def _listing(path: Path) -> tuple[list[str], list[str]]:
    """The folder's files and its subfolders, without the hidden ones."""
    with os.scandir(path) as entries:
        shown = [e for e in entries if e.name[0] != "." and not e.name.lower().endswith(_CLUTTER)]
    return sorted(e.path for e in shown if e.is_file()), sorted(e.path for e in shown if e.is_dir())


def _say_left_out(path: Path, members: list[str], what: str, options: Options) -> None:
    if members:
        listed = ", ".join(map(os.path.basename, members[:10])) + ", ..." * (len(members) > 10)
        options.note(f"{path}: left out {listed} ({what})")
