"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager

from classifier import extras
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options
from classifier.readers.tables.table import SAMPLE_ROWS, NumberedRow, Table, cell


def recognises(head: bytes, suffix: str) -> bool:
    # A file's first page begins with this byte, and no text does.
    return head.startswith(b"PAR1\x15") or suffix == ".parquet"


def read(data: bytes, name: str, options: Options) -> Table:
    """The file's table, with its rows numbered from 1."""
    extras.require("parquet", f"{name}: reading Parquet")
    from pyarrow import BufferReader, parquet

    with _damage(name):
        header = parquet.read_schema(BufferReader(data)).names

    def values() -> Iterator[tuple[str, ...]]:
        with _damage(name):
            # Threads would make forking the workers unsafe.
            file = parquet.ParquetFile(BufferReader(data), pre_buffer=False)
            for batch in file.iter_batches(SAMPLE_ROWS, use_threads=False):
                yield from zip(
                    *(map(cell, each.to_pylist()) for each in batch.columns), strict=True
                )

    def rows() -> Iterator[NumberedRow]:
        return enumerate(map(list, values()), 1)

    return Table(name, header, rows)


@contextmanager
def _damage(name: str) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OSError, OverflowError, ValueError) as error:
        raise IllegalArgumentException(
            f"{name}: cannot read this as Parquet ({error}); export it again"
        ) from error
