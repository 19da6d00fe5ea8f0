"""Telling what a path holds, and handing it to the reader for that."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from classifier import files
from classifier.readers import folder, streams
from classifier.readers.record import Options, Record

STANDARD_INPUT = "standard input"


def read(path: files.PathLike, options: Options) -> Iterator[Record]:
    """The records at a path, each with a label if `options` asks for one."""
    for record in _read_path(path, options):
        if options.given is not None:
            record = record.with_label(options.given)
        elif options.labelled:
            record.true_label()
        yield record


def read_stream(stream: BinaryIO, options: Options) -> Iterator[Record]:
    """The records in a stream that stands for standard input."""
    return _read_stream(stream, STANDARD_INPUT, options, alone=True)


def _read_path(path: files.PathLike, options: Options) -> Iterator[Record]:
    if path == "-":
        return read_stream(sys.stdin.buffer, options)
    found = files.find(path)
    if options.given == "ham" and not folder.may_be_ham(found, options):
        return iter([])
    if found.is_dir():
        return folder.read(found, options, _read_member)
    return _read_file(found, os.fspath(path), options, alone=True)


def _read_member(path: str, options: Options) -> Iterator[Record]:
    return _read_file(path, path, options, alone=False)


def _read_file(path: Path | str, name: str, options: Options, alone: bool) -> Iterator[Record]:
    if name.lower().endswith(".eml"):
        from classifier.readers.mailboxes import mail_file

        with open(path, "rb", buffering=0) as mail:  # A third quicker, which tells in a folder.
            yield mail_file.record(mail.readall(), name, options)
        return
    # With a stated size, `open` need not ask whether the file is a terminal.
    with open(path, "rb", buffering=streams.SNIFF_BYTES) as stream:
        yield from _read_stream(stream, name, options, alone)


def _read_stream(stream: BinaryIO, name: str, options: Options, alone: bool) -> Iterator[Record]:
    """`alone` says that the file was named, and not found in a folder."""
    head, stream = streams.sniff(stream)
    suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
    may_be_mail = suffix not in streams.DELIMITED and not options.lines
    if head.startswith(streams.GZIP):
        with streams.gunzipped(stream, name) as unpacked:
            yield from _read_stream(unpacked, name, options, alone)
    elif may_be_mail and (mails := _read_mail(stream, head, name, suffix, options)):
        yield from mails
    else:
        from classifier.readers import documents  # Mail need not wait for the tables' readers.

        yield from documents.read(streams.whole(stream, name), name, suffix, options, alone)


def _read_mail(
    stream: BinaryIO, head: bytes, name: str, suffix: str, options: Options
) -> Iterable[Record] | None:
    """The mails in the stream, or None, with nothing read, if it holds something else."""
    from classifier.readers.mailboxes import mail_file

    return mail_file.read(stream, head, name, suffix, options)
