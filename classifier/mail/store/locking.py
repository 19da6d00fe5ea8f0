"""A lock between processes. SQLite's is portable, has a timeout, and ends with its process."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from classifier.mail.store import ownership


@contextmanager
def exclusive(path: Path, timeout: float) -> Iterator[bool]:
    """Take the lock in this file. Yields False after `timeout` seconds. Raises OSError."""
    with suppress(FileExistsError):
        ownership.create(path).close()
    with ExitStack() as held:
        try:
            lock = held.enter_context(
                closing(sqlite3.connect(path, timeout=timeout, isolation_level=None))
            )
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                problem = f"cannot use this lock ({error}); delete it, as it holds no mail"
                raise OSError(errno.EIO, problem, os.fspath(path)) from error
            locked = False
        else:
            locked = True
        yield locked
