"""Telling what a path holds, and handing it to the reader for that."""

import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from attrs import evolve

from classifier import files
from classifier.core.email import Email
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers import exercise, folder
from classifier.readers.record import Options, Record
from classifier.readers.tables import delimited, jsonl, tabular, xlsx

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Enough of a file's start to tell its format.
_SNIFF_BYTES = 8192
_GZIP = b"\x1f\x8b"
_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".json", ".jsonl", ".ndjson")


def read(path: files.PathLike, options: Options) -> Iterator[Record]:
    """The records at a path, each with a label if `options` asks for one."""
    for record in _read_path(path, options):
        if options.given is not None:
            record = Record(record.source, options.given, record.body)
        elif options.labelled:
            record.true_label()
        yield record


def _read_path(path: files.PathLike, options: Options) -> Iterator[Record]:
    if path == "-":
        return _read_stream(sys.stdin.buffer, "standard input", options, alone=True)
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
    with open(path, "rb") as stream:
        yield from _read_stream(stream, name, options, alone)


def _read_stream(stream: BinaryIO, name: str, options: Options, alone: bool) -> Iterator[Record]:
    """A file that stands `alone`, and not in a folder, may be a table under any name."""
    head = stream.read(_SNIFF_BYTES)
    whole = io.BufferedReader(_Rewound(head, stream))
    suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
    if head.startswith(_GZIP):
        yield from _read_gzip(whole, name, options, alone)
    elif suffix not in _DELIMITED and (mails := _read_mail(whole, head, name, suffix, options)):
        yield from mails
    elif xlsx.recognises(head, suffix):
        yield from tabular.records(xlsx.read(whole.read(), name, options), options)
    else:
        with files.decoding_errors(name):
            yield from _read_text(whole.read(), name, suffix, options, alone)


def _read_mail(
    stream: BinaryIO, head: bytes, name: str, suffix: str, options: Options
) -> Iterable[Record] | None:
    """The mails in the stream, or None, with nothing read, if it holds something else."""
    from classifier.readers.mailboxes import mail_file

    return mail_file.read(stream, head, name, suffix, options)


def _read_gzip(stream: BinaryIO, name: str, options: Options, alone: bool) -> Iterator[Record]:
    import gzip

    try:
        with gzip.GzipFile(fileobj=stream) as unpacked:
            yield from _read_stream(io.BufferedReader(unpacked), name, options, alone)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise IllegalArgumentException(
            f"{name}: the gzip file is damaged or cut short; copy it again"
        ) from error


def _read_text(
    data: bytes, name: str, suffix: str, options: Options, alone: bool
) -> Iterator[Record]:
    plain_exercise = exercise.recognises(data[:_SNIFF_BYTES].decode(exercise.ENCODING))
    encoding = options.encoding or (exercise.ENCODING if plain_exercise else files.detect(data))
    options = evolve(options, encoding=encoding)
    head = files.text_stream(data, encoding).read(_SNIFF_BYTES).removeprefix("\ufeff")
    if "\0" in head and suffix not in _DELIMITED:
        raise IllegalArgumentException(
            Advice(
                f"{name}: this is not text, mail or a table",
                "if it is text, name its {}",
                Setting("encoding"),
            )
        )
    if exercise.recognises(head):
        return exercise.read(files.decode(data, name, encoding), name, options)
    if suffix in _JSON or (alone and suffix not in _DELIMITED and jsonl.recognises(head)):
        return tabular.records(jsonl.read(data, name, options), options)
    asked = bool(options.label or options.columns) or options.header is not None
    if suffix in _DELIMITED or (alone and (asked or delimited.recognises(head, options))):
        return tabular.records(delimited.read(data, name, options), options)
    return iter([Record(name, None, Email(files.decode(data, name, encoding)))])


class _Rewound(io.RawIOBase):
    """A stream, which may be a pipe, with the head that was read from it put back."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._head.read(len(view)) or self._rest.read(len(view))
        view[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        # Grown in place, so that a large file is never in memory twice.
        whole = io.BytesIO()
        whole.write(self._head.read())
        while block := self._rest.read(1 << 20):
            whole.write(block)
        return whole.getvalue()
