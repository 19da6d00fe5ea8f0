"""The format of every model but a tree: a `Classifier: <name> <version>` line, then JSON."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO, TextIO

from attrs import asdict, frozen

from classifier.errors import IllegalArgumentException

_HEADER = re.compile(r"\ufeff?Classifier: (\S+) (\d{1,9})\s*")
# The largest model file. It takes several times its size in memory.
_MAX_BYTES = 1 << 30
# How a file begins that may be longer than one block. Any other is at most a tree of one label.
_OPENINGS = (b"Classifier: ", b"Feature: ")
_BLOCK_BYTES = 1 << 20
# The key under which a file, and the attribute under which a model, holds its `Columns`.
_COLUMNS = "_trained_on"
_COLUMNS_OPENING = f'{{"{_COLUMNS}":'
# What code raises when it trips over a missing or wrong value in a model's state.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@frozen
class Columns:
    """The columns of the table that a model was trained on, by name."""

    #: What it classifies by. Empty if the table had no header.
    features: tuple[str, ...]
    label: str | None
    #: "text", "numbers" or "weather".
    kind: str

    def pick(self, names: Iterable[str]) -> list[int] | None:
        """Where each feature stands among the names, in any case. None unless all are there."""
        exact = list(names)
        folded = list(map(_folded, exact))
        positions = []
        for feature in self.features:
            if exact.count(feature) == 1:
                positions.append(exact.index(feature))
            elif folded.count(_folded(feature)) == 1:
                positions.append(folded.index(_folded(feature)))
            else:
                return None
        return positions or None


def header(name: str, version: int) -> str:
    """The first line of a model file."""
    return f"Classifier: {name} {version}\n"


def parse_header(line: str) -> tuple[str, int] | None:
    """The name and the format version in a first line, or None if it is no header."""
    match = _HEADER.fullmatch(line)
    return (match[1], int(match[2])) if match else None


def read_text(file: BinaryIO) -> str:
    """A model file's text. Raises IllegalArgumentException on one that can be no model."""
    data = bytearray(file.read(_BLOCK_BYTES).removeprefix(codecs.BOM_UTF8))
    while block := file.read(_BLOCK_BYTES):
        if not data.startswith(_OPENINGS):
            raise IllegalArgumentException("not a model, which begins 'Classifier:' or 'Feature:'")
        data += block
        if len(data) > _MAX_BYTES:
            raise IllegalArgumentException(f"not a model, which is under {_MAX_BYTES >> 20:,} MB")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise IllegalArgumentException("not a model, which is UTF-8 text") from error


def write(stream: TextIO, name: str, version: int, state: Mapping[str, object]) -> None:
    """Save a model's state, which is anything that JSON holds."""
    stream.write(header(name, version) + json.dumps(state, separators=(",", ":")) + "\n")


@contextmanager
def reading(stream: TextIO, name: str, version: int) -> Iterator[dict[str, Any]]:
    """Give the saved state to a `with` block that builds the model from it.

    It reads every version up to `version`; the state of an older one may lack keys.
    Raises IllegalArgumentException if the file is another classifier's or a later version's,
    or if it is damaged, which includes the block tripping over a missing or wrong value.
    """
    found = parse_header(stream.readline())
    if found is None or found[0] != name:
        raise IllegalArgumentException(
            f"line 1: expected {header(name, version).strip()!r}; "
            f"name a file that {name} saved, or the classifier that saved this one"
        )
    if not 1 <= found[1] <= version:
        raise IllegalArgumentException(
            f"line 1: this release reads {name} format {version}, not {found[1]}; upgrade it"
        )
    try:
        state = json.loads(stream.read())
        state.pop(_COLUMNS, None)
        yield state
    except _DAMAGE as error:
        raise IllegalArgumentException(
            f"the {name} model is damaged or cut short ({error}); train it again"
        ) from error


def columns_of(model: object) -> Columns | None:
    """The columns that the model was trained on, if it remembers any."""
    return getattr(model, _COLUMNS, None)


def remember(model: object, columns: Columns | None) -> None:
    """Have a model of any class, even a frozen one, remember its columns if there are any."""
    if columns:
        vars(model)[_COLUMNS] = columns


def add_columns(saved: str, columns: Columns | None) -> str:
    """A model's text with its columns in it. They become the first key of its JSON state.

    A tree, or a plugin's format of another kind, has no room for them and stays as it is.
    """
    first, _, state = saved.partition("\n")
    if columns is None or parse_header(first) is None or not state.startswith('{"'):
        return saved
    return f"{first}\n{_COLUMNS_OPENING}{json.dumps(asdict(columns))},{state[1:]}"


def split_columns(text: str) -> tuple[str, Columns | None]:
    """Undo `add_columns`. Raises IllegalArgumentException if the columns are damaged."""
    first, _, state = text.partition("\n")
    if parse_header(first) is None or not state.startswith(_COLUMNS_OPENING):
        return text, None
    try:
        fields, end = json.JSONDecoder().raw_decode(state, len(_COLUMNS_OPENING))
        label = fields["label"] and str(fields["label"])
        columns = Columns(tuple(map(str, fields["features"])), label, fields["kind"])
    except _DAMAGE as error:
        raise IllegalArgumentException(
            "line 2: the model's list of columns is damaged; train it again"
        ) from error
    return f"{first}\n{{{state[end + 1 :]}", columns


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()
