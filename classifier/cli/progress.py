"""A progress bar, for a terminal only."""

import os
import sys
from collections.abc import Iterable, Iterator

from classifier.files import PathLike
from classifier.readers import Record

# Work that ends sooner than this needs no bar.
_DELAY_SECONDS = 0.5
_PACKED = (".gz", ".xlsx", ".ods", ".parquet")


def shown(records: Iterable[Record], paths: Iterable[PathLike]) -> Iterator[Record]:
    """The records, with a bar on standard error while they are used."""
    if not sys.stderr.isatty():
        yield from records
        return
    from tqdm import tqdm

    # The length of a folder, a pipe or a packed file is not known beforehand.
    names = [os.fspath(path) for path in paths]
    known = all(os.path.isfile(name) and not name.endswith(_PACKED) for name in names)
    total = sum(map(os.path.getsize, names)) if known else None
    tqdm.monitor_interval = 0  # Its thread would make forking the workers unsafe.
    with tqdm(total=total, unit="B", unit_scale=True, leave=False, delay=_DELAY_SECONDS) as bar:
        for record in records:
            bar.update(record.size())
            yield record
