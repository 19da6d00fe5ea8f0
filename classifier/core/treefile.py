"""The assignment's tree format: splits and labels in pre-order, one or two lines each."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from classifier import modelfile
from classifier.core import java
from classifier.core.split import Split
from classifier.errors import IllegalArgumentException

#: A split, or the label of a leaf.
Entry = Split | str

_FEATURE = "Feature: "
_THRESHOLD = "Threshold: "


def read(stream: TextIO) -> list[Entry]:
    """The entries of one whole tree. Raises IllegalArgumentException, with the line, otherwise."""
    try:
        text = stream.read()
    except UnicodeError as error:
        raise IllegalArgumentException("a tree file is UTF-8 text; save it as that") from error
    lines = [line.removesuffix("\r") for line in text.removeprefix("\ufeff").split("\n")]
    while lines and not lines[-1].strip():
        lines.pop()
    entries: list[Entry] = []
    number, missing = 0, 1

    def next_line() -> str:
        nonlocal number
        number += 1
        if number > len(lines):
            raise IllegalArgumentException(f"line {number}: the file ends before the tree does")
        if not lines[number - 1].strip():
            raise IllegalArgumentException(f"line {number}: a blank line inside the tree")
        return lines[number - 1]

    while missing:
        line = next_line()
        if line.startswith(_FEATURE):
            threshold = _threshold(next_line(), number)
            entries.append(Split(line.removeprefix(_FEATURE).rstrip(" \t"), threshold))
            missing += 1
        elif line.startswith(_THRESHOLD):
            raise IllegalArgumentException(f"line {number}: a threshold with no feature above it")
        else:
            entries.append(line)
            missing -= 1
    if number == 1 < len(lines):
        raise IllegalArgumentException(
            f"line 2: this is no tree, which is one label or begins {_FEATURE.strip()!r}; "
            "name a file that a tree was saved to"
        )
    if number < len(lines):
        raise IllegalArgumentException(f"line {number + 1}: the file goes on after the tree ends")
    return entries


def write(entries: Iterable[Entry], stream: TextIO) -> None:
    """Write a tree. Raises IllegalArgumentException, writing nothing, if it would not read back."""
    stream.write("".join(f"{_checked(entry)}\n" for entry in entries))


def placed(entries: Iterable[Entry]) -> Iterator[tuple[Entry, int | None, bool]]:
    """Each entry with its parent's position (None for the root) and whether it is a left child."""
    gaps: list[tuple[int | None, bool]] = [(None, False)]
    for position, entry in enumerate(entries):
        yield entry, *gaps.pop()
        if isinstance(entry, Split):
            gaps += [(position, False), (position, True)]


def _threshold(line: str, number: int) -> float:
    try:
        return java.parse_double(line.removeprefix(_THRESHOLD) if _THRESHOLD in line else "")
    except ValueError:
        raise IllegalArgumentException(
            f"line {number}: expected a threshold such as 'Threshold: 0.125', not {line[:60]!r}"
        ) from None


def _checked(entry: Entry) -> Entry:
    if isinstance(entry, Split):
        kind, text = "feature", entry.feature
        misread = text != text.rstrip(" \t")
    else:
        kind, text = "label", entry
        misread = not text.strip() or text.startswith((_FEATURE, _THRESHOLD, "\ufeff"))
        misread = misread or modelfile.parse_header(text) is not None
    if misread or any(c in "\r\n" or "\ud800" <= c <= "\udfff" for c in text):
        raise IllegalArgumentException(f"a tree file cannot hold the {kind} {text!r}; rename it")
    return entry
