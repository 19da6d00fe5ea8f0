"""Parquet, with the input's types where it had any."""

from pathlib import Path
from typing import Any, BinaryIO

import pyarrow
from pyarrow import parquet

from classifier.readers.record import Typed, value
from classifier.writers.sheet import Sheet

_MISFITS = (pyarrow.ArrowException, OverflowError, UnicodeError)


def write(sheet: Sheet, stream: BinaryIO) -> None:
    """A column's type is known only after its last row, so the table is gathered first."""
    chunks: list[list[Any]] = [[] for _ in sheet.header]
    for rows in sheet.batches():
        for column, cells in zip(chunks, zip(*rows, strict=True), strict=True):
            column.append(_array(cells))
    parquet.write_table(pyarrow.table(list(map(_column, chunks)), names=sheet.keys()), stream)


def header(path: Path) -> list[str]:
    try:
        return list(parquet.read_schema(path).names)
    except (pyarrow.ArrowException, OSError):
        return []


def _array(cells: tuple[Any, ...]) -> Any:
    """The cells in their own type, or as text if they have none in common."""
    values = cells
    if Typed in set(map(type, cells)):
        values = tuple(map(value, cells))
    try:
        array = pyarrow.array(values)
    except _MISFITS:
        return _texts(cells)
    return _texts(cells) if "struct<>" in str(array.type) else array  # Parquet cannot hold {}.


def _column(chunks: list[Any]) -> Any:
    try:
        tables = [pyarrow.table({"": chunk}) for chunk in chunks]
        return pyarrow.concat_tables(tables, promote_options="permissive").column(0)
    except _MISFITS:
        return pyarrow.chunked_array([_texts(chunk.to_pylist()) for chunk in chunks])


def _texts(cells: Any) -> Any:
    texts = [None if c is None else str(c).encode(errors="backslashreplace") for c in cells]
    return pyarrow.array(texts, pyarrow.string())
