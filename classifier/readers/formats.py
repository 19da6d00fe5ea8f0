"""Telling what a path holds, and handing it to the reader for that."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from attrs import evolve

from classifier import files
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers import exercise, folder, streams, texts
from classifier.readers.record import Options, Record
from classifier.readers.tables import delimited, fasttext, foreign, jsonl, parquet, tabular, xlsx

STANDARD_INPUT = "standard input"

# Enough of a file's start to tell its format.
_SNIFF_BYTES = 8192
_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".json", ".jsonl", ".ndjson")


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
    with open(path, "rb") as stream:
        yield from _read_stream(stream, name, options, alone)


def _read_stream(stream: BinaryIO, name: str, options: Options, alone: bool) -> Iterator[Record]:
    """A file that stands `alone`, and not in a folder, may be a table under any name."""
    head = stream.read(_SNIFF_BYTES)
    suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1]
    may_be_mail = suffix not in _DELIMITED and not options.lines
    if head.startswith(streams.GZIP):
        with streams.gunzipped(streams.rewound(head, stream), name) as unpacked:
            yield from _read_stream(unpacked, name, options, alone)
    elif may_be_mail and (mails := _read_mail(stream, head, name, suffix, options)):
        yield from mails
    elif xlsx.recognises(head, suffix):
        table = xlsx.read(streams.whole(head, stream, name), name, options)
        yield from tabular.records(table, options)
    elif parquet.recognises(head, suffix):
        table = parquet.read(streams.whole(head, stream, name), name, options)
        yield from tabular.records(table, options)
    else:
        with files.decoding_errors(name):
            yield from _read_text(streams.whole(head, stream, name), name, suffix, options, alone)


def _read_mail(
    stream: BinaryIO, head: bytes, name: str, suffix: str, options: Options
) -> Iterable[Record] | None:
    """The mails in the stream, or None, with nothing read, if it holds something else."""
    from classifier.readers.mailboxes import mail_file

    return mail_file.read(streams.rewound(head, stream), head, name, suffix, options)


def _read_text(
    data: bytes, name: str, suffix: str, options: Options, alone: bool
) -> Iterator[Record]:
    plain_exercise = exercise.recognises(data[:_SNIFF_BYTES].decode(exercise.ENCODING))
    encoding = options.encoding or (exercise.ENCODING if plain_exercise else files.detect(data))
    head = files.text_stream(data, encoding).read(_SNIFF_BYTES).removeprefix("\ufeff")
    if "\0" in head and suffix not in _DELIMITED:
        raise IllegalArgumentException(
            Advice(
                f"{name}: this is not text, mail or a table",
                "if it is text, name its {}",
                Setting("encoding"),
            )
        )
    is_guess = not (options.encoding or plain_exercise or encoding.startswith(("utf", "ascii")))
    if is_guess and (
        alone or suffix in _DELIMITED
    ):  # A folder of texts would drown the other notes.
        cure = "if it is in another encoding, name that with {}"
        options.note(Advice(f"{name}: read as {encoding}", cure, Setting("encoding")))
    options = evolve(options, encoding=encoding)
    if options.lines:
        return texts.by_line(files.decode(data, name, encoding), name)
    if exercise.recognises(head):
        return exercise.read(files.decode(data, name, encoding), name, options)
    foreign.refuse_arff(name, head)
    if suffix in _JSON or (alone and suffix not in _DELIMITED and jsonl.recognises(head)):
        return tabular.records(jsonl.read(data, name, options), options)
    if alone and fasttext.recognises(head):
        return tabular.records(fasttext.read(data, name, options), options)
    asked = bool(options.label or options.columns) or options.header is not None
    if suffix in _DELIMITED or (alone and (asked or delimited.recognises(head, options))):
        return tabular.records(delimited.read(data, name, options), options)
    return texts.whole(files.decode(data, name, encoding), name, options, alone)
