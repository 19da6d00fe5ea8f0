"""Records in, a sheet out: the input's rows, whole and in order, with columns of answers added."""

import os
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Protocol, cast

from classifier import extras, files
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Record, say_nothing
from classifier.readers.tables import names
from classifier.writers.sheet import Sheet

__all__ = ["ANSWER", "answer", "check", "write"]

#: The columns that every sheet of answers has.
ANSWER = ("predicted", "probability")
# Enough to sort by, and few enough to read.
_PROBABILITY_DECIMALS = 6
_CURE = "write to another file, or delete this one first"

# Each suffix's module here, and the extra that it needs.
_FORMATS = {
    ".csv": ("delimited", None),
    ".tsv": ("delimited", None),
    ".xlsx": ("xlsx", "xlsx"),
    ".jsonl": ("jsonl", None),
    ".ndjson": ("jsonl", None),
    ".parquet": ("parquet", "parquet"),
}


class _Format(Protocol):
    """What each format's module has."""

    def write(self, sheet: Sheet, stream: BinaryIO) -> None: ...

    def header(self, path: Path) -> list[str]:
        """The names of a file's columns, or none if it cannot be read."""


def answer(label: str, probability: float | None) -> tuple[str, float | None]:
    """The values for the columns `ANSWER`."""
    return label, None if probability is None else round(probability, _PROBABILITY_DECIMALS)


def check(path: files.PathLike, inputs: Iterable[files.PathLike] = ()) -> None:
    """Raise IllegalArgumentException unless a sheet can be written there with nothing lost.

    It replaces only an empty file or an earlier sheet of answers, and never one of the inputs.
    """
    file_format, target = _format(path), Path(os.path.expanduser(path))
    if any(_holds(source, target) for source in inputs):
        raise IllegalArgumentException(f"{path}: this would be among the inputs; write elsewhere")
    files.check_place(path)
    if target.is_file() and target.stat().st_size and not names.answers(file_format.header(target)):
        raise IllegalArgumentException(f"{path}: this file holds data of its own; {_CURE}")


def write(
    path: files.PathLike,
    added: Sequence[str],
    rows: Iterable[tuple[Record, Sequence[object]]],
    note: Callable[[str], None] = say_nothing,
    overwrite: Collection[str] = (),
) -> int:
    """Write each record's row, followed by its values for the columns `added`. Returns how many.

    The suffix names the format, and the file is written whole or not at all. Where the input has
    columns of the same names, ours are numbered, unless they are listed in `overwrite`.
    Raises IllegalArgumentException if the inputs' columns differ, if the format cannot hold them,
    or if a column that was added to an earlier sheet of that name would be lost.
    """
    file_format, target = _format(path), Path(os.path.expanduser(path))
    sheet = Sheet(os.fspath(path), added, rows, note, overwrite)
    if target.is_file() and (own := _added_since(file_format.header(target), sheet, added)):
        raise IllegalArgumentException(
            f"{path}: writing here would lose its column {own[-1]}; {_CURE}"
        )
    with files.replacing(path) as stream:
        file_format.write(sheet, stream)
    return sheet.count


def _added_since(old: list[str], sheet: Sheet, added: Sequence[str]) -> list[str]:
    """The columns of an old file that the sheet lacks, and that seem to be someone's own work.

    They are not if the file holds another table, and still ends with its answers.
    """
    unnumbered = [name.rstrip("_0123456789") for name in old]
    is_same_table = set(filter(None, sheet.header)) <= set(old)
    if not is_same_table and unnumbered[-len(added) :] == list(added):
        return []
    new = {*sheet.header, *sheet.keys()}
    pairs = zip(old, unnumbered, strict=True)
    return [name for name, stem in pairs if name not in new and stem not in added]


def _format(path: files.PathLike) -> _Format:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise IllegalArgumentException(
            f"{path}: end the name in .csv, .tsv, .xlsx, .jsonl or .parquet, to choose the format"
        )
    module, extra = _FORMATS[suffix]
    if extra:
        extras.require(extra, f"{path}: writing {suffix}")
    return cast(_Format, import_module(f"{__name__}.{module}"))


def _holds(source: files.PathLike, target: Path) -> bool:
    """Whether reading the source would read the target. Raises OSError if it is missing."""
    if source == "-":
        with suppress(OSError, ValueError):
            return os.path.samestat(os.fstat(sys.stdin.fileno()), target.stat())
        return False
    found = files.find(source)
    return target.exists() and (
        target.samefile(found) or target.resolve().is_relative_to(found.resolve())
    )
