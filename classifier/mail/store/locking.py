"""A lock between processes. SQLite's is portable, has a timeout, and ends with its process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def exclusive(path: Path, timeout: float) -> Iterator[bool]:
    """Take the lock in this file. Yields False after `timeout` seconds. Raises OSError."""
    if not path.exists():
        path.touch(0o600)
    with closing(sqlite3.connect(path, timeout=timeout, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise OSError(f"{path}: {error}") from error
            locked = False
        else:
            locked = True
        yield locked
