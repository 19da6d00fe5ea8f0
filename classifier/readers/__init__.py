"""Files in, records out. `read` finds the format; each format has a module of its own."""

from collections.abc import Iterator

from attrs import evolve

from classifier.core.classifiable import Classifiable
from classifier.files import PathLike
from classifier.labels import unify
from classifier.readers.record import Options, Record

__all__ = ["Options", "Record", "load", "read", "read_sheet"]


def read(path: PathLike, options: Options | None = None) -> Iterator[Record]:
    """The records of a file, a folder or `-` (standard input), lazily and in order.

    Raises OSError on a missing file, and IllegalArgumentException on a bad or unclear one.
    """
    from classifier.readers import formats

    return formats.read(path, options or Options())


def read_sheet(path: PathLike, options: Options | None = None) -> Iterator[Record]:
    """As `read`, for a table that is partly labelled: a row with no label has None for it."""
    return read(path, evolve(options or Options(), labelled=False, partly_labelled=True))


def load(path: PathLike, options: Options | None = None) -> tuple[list[Classifiable], list[str]]:
    """The points and the labels in a file or folder, as a classifier's constructor takes them."""
    records = list(read(path, options))
    return [each.point() for each in records], unify(each.true_label() for each in records)
