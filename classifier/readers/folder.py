"""A folder of texts or mails, or a folder whose subfolders name the labels."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from attrs import evolve

from classifier.errors import Advice, IllegalArgumentException
from classifier.readers.mailboxes import maildir
from classifier.readers.record import GIVEN, Options, Record

FileReader = Callable[[str, Options], Iterator[Record]]

# What file managers and mail clients leave beside people's files.
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", ".msf", ".dat", "filterlog.html")
# The mboxes of a mail program's account that hold no mail that was received and wanted.
_NOT_HAM = re.compile(r"(junk|spam|bulk|trash|deleted|sent|drafts)( \w+| e-mail)?(\.mbox)?", re.I)


def read(path: Path, options: Options, read_file: FileReader) -> Iterator[Record]:
    """The records of the folder's files, in order of name."""
    if maildir.recognises(path):
        yield from maildir.read(path, options)
    elif options.needs_labels:
        yield from _read_labels(path, options, read_file)
    elif options.given is None:
        yield from _read_all(path, options, read_file)
    else:
        # A subfolder of the ham may well be the Junk folder.
        names, subfolders = _listing(path)
        _say_left_out(path, subfolders, "subfolders; name each one to read it", options)
        is_ham = options.given == "ham"
        others = [name for name in names if is_ham and _NOT_HAM.fullmatch(os.path.basename(name))]
        _say_left_out(path, others, "no ham, by their names; name each one to read it", options)
        for name in names:
            if name not in others:
                yield from read_file(name, options)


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
        label = subfolder.name.strip()
        for record in _read_all(subfolder, evolve(options, given=label), read_file):
            yield Record(record.source, label, record.body)


def _read_all(path: Path, options: Options, read_file: FileReader) -> Iterator[Record]:
    if maildir.recognises(path):
        yield from maildir.read(path, options)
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
