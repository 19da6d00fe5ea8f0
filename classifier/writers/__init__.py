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
from classifier.writers.sheet import Sheet

__all__ = ["ANSWER", "answer", "check", "write"]

#: The columns that every sheet of answers has.
ANSWER = ("predicted", "probability")
# Enough to sort by, and few enough to read.
_PROBABILITY_DECIMALS = 6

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

    def header_text(self, path: Path) -> str:
        """Some text that holds the names of a file's columns, or "" if it cannot be read."""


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
    if target.is_file() and target.stat().st_size:
        header = file_format.header_text(target)
        if not all(name in header for name in ANSWER):
            raise IllegalArgumentException(
                f"{path}: this file holds data of its own; write to another, or delete it first"
            )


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
    Raises IllegalArgumentException if the inputs' columns differ, or the format cannot hold them.
    """
    file_format = _format(path)
    sheet = Sheet(os.fspath(path), added, rows, note, overwrite)
    with files.replacing(path) as stream:
        file_format.write(sheet, stream)
    return sheet.count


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
