"""A progress bar, for a terminal only."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NoReturn

from classifier.files import PathLike
from classifier.readers import Record

if TYPE_CHECKING:
    from tqdm import tqdm

# Work that ends sooner than this needs no bar.
_DELAY_SECONDS = 0.5
_PACKED = (".gz", ".xlsx", ".ods", ".parquet")


def shown(records: Iterable[Record], paths: Iterable[PathLike]) -> Iterator[Record]:
    """The records, with a bar on standard error while they are used."""
    if not sys.stderr.isatty():
        yield from records
        return
    # The length of a folder, a pipe or a packed file is not known beforehand.
    names = [os.fspath(path) for path in paths]
    known = all(os.path.isfile(name) and not name.endswith(_PACKED) for name in names)
    total = sum(map(os.path.getsize, names)) if known else None
    with new_bar("B", total) as bar:
        for record in records:
            bar.update(record.size())
            yield record


def new_bar(unit: str, total: int | None = None) -> tqdm[NoReturn]:
    """A bar on standard error, which shows only for long work and vanishes after it."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would make forking the workers unsafe.
    return tqdm(total=total, unit=unit, unit_scale=True, leave=False, delay=_DELAY_SECONDS)
