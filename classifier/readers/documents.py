"""Telling which table or text a file holds, once it is known to hold no mail."""

from collections.abc import Iterator

from attrs import evolve

from classifier import files
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers import exercise, texts
from classifier.readers.record import Options, Record
from classifier.readers.streams import DELIMITED, SNIFF_BYTES
from classifier.readers.tables import delimited, fasttext, foreign, jsonl, parquet, tabular, xlsx

_JSON = (".json", ".jsonl", ".ndjson")


def read(data: bytes, name: str, suffix: str, options: Options, alone: bool) -> Iterator[Record]:
    """A file that stands `alone`, and not in a folder, may be a table under any name."""
    if xlsx.recognises(data, suffix):
        yield from tabular.records(xlsx.read(data, name, options), options)
    elif parquet.recognises(data, suffix):
        yield from tabular.records(parquet.read(data, name, options), options)
    else:
        with files.decoding_errors(name):
            yield from _read_text(data, name, suffix, options, alone)


def _read_text(
    data: bytes, name: str, suffix: str, options: Options, alone: bool
) -> Iterator[Record]:
    plain_exercise = exercise.recognises(data[:SNIFF_BYTES].decode(exercise.ENCODING))
    encoding = options.encoding or (exercise.ENCODING if plain_exercise else files.detect(data))
    head = files.text_stream(data, encoding).read(SNIFF_BYTES).removeprefix("\ufeff")
    if "\0" in head and suffix not in DELIMITED:
        raise IllegalArgumentException(
            Advice(
                f"{name}: this is not text, mail or a table",
                "if it is text, name its {}",
                Setting("encoding"),
            )
        )
    is_guess = not (options.encoding or plain_exercise or encoding.startswith(("utf", "ascii")))
    # A folder of texts would drown the other notes.
    if is_guess and (alone or suffix in DELIMITED):
        cure = "if it is in another encoding, name that with {}"
        options.note(Advice(f"{name}: read as {encoding}", cure, Setting("encoding")))
    options = evolve(options, encoding=encoding)
    if options.lines:
        return texts.by_line(files.decode(data, name, encoding), name)
    if exercise.recognises(head):
        return exercise.read(files.decode(data, name, encoding), name, options)
    foreign.refuse_arff(name, head)
    if suffix in _JSON or (alone and suffix not in DELIMITED and jsonl.recognises(head)):
        return tabular.records(jsonl.read(data, name, options), options)
    if alone and fasttext.recognises(head):
        return tabular.records(fasttext.read(data, name, options), options)
    asked = bool(options.label or options.columns) or options.header is not None
    if suffix in DELIMITED or (alone and (asked or delimited.recognises(head, options))):
        return tabular.records(delimited.read(data, name, options), options)
    return texts.whole(files.decode(data, name, encoding), name, options, alone)
