"""The format of every model but a tree: a `Classifier: <name> <version>` line, then JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO

from classifier.errors import IllegalArgumentException

_HEADER = re.compile(r"\ufeff?Classifier: (\S+) (\d{1,9})\s*")


def header(name: str, version: int) -> str:
    """The first line of a model file."""
    return f"Classifier: {name} {version}\n"


def parse_header(line: str) -> tuple[str, int] | None:
    """The name and the format version in a first line, or None if it is no header."""
    match = _HEADER.fullmatch(line)
    return (match[1], int(match[2])) if match else None


def write(stream: TextIO, name: str, version: int, state: Mapping[str, object]) -> None:
    """Save a model's state, which is anything that JSON holds."""
    stream.write(header(name, version) + json.dumps(state, separators=(",", ":")) + "\n")


@contextmanager
def reading(stream: TextIO, name: str, version: int) -> Iterator[dict[str, Any]]:
    """Give the saved state to a `with` block that builds the model from it.

    Raises IllegalArgumentException if the file is another classifier's or another version's,
    or if it is damaged, which includes the block tripping over a missing or wrong value.
    """
    found = parse_header(stream.readline())
    if found is None or found[0] != name:
        raise IllegalArgumentException(f"line 1: expected {header(name, version).strip()!r}")
    if found[1] != version:
        raise IllegalArgumentException(
            f"line 1: this release reads {name} format {version}, not {found[1]}; upgrade it"
        )
    try:
        yield json.loads(stream.read())
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise IllegalArgumentException(
            f"the {name} model is damaged or cut short ({error}); train it again"
        ) from error
