"""Full training in a process of its own, for a caller that must not be held up.

`python -m classifier.mail.store.background DIRECTORY` is that process.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import classifier
from classifier.mail.store import database, ownership
from classifier.mail.store.directory import StoreDirectory

# After an attempt that has not ended well, the next one waits this long.
_RETRY_SECONDS = 600
# The priority that `nice` gives by default.
_NICENESS = 10


def start(directory: StoreDirectory) -> None:
    """Start the training, unless that was tried lately or cannot be done. Never raises."""
    with suppress(OSError):
        with suppress(FileNotFoundError):
            if abs(time.time() - directory.attempt.stat().st_mtime) < _RETRY_SECONDS:
                return
            directory.attempt.unlink()
        ownership.create(directory.attempt).close()  # Of several callers, only one gets past this.
        process = subprocess.Popen(
            [sys.executable, "-m", __spec__.name, directory.path.absolute()],
            # A mail program waits until its pipes are closed, so the process gets none of them.
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=Path(classifier.__file__).parents[1],  # Python looks here first for modules.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
        threading.Thread(target=process.wait, daemon=True).start()


def train(directory: StoreDirectory) -> None:
    """Do the training that is due. Where memory is capped, train on as much mail as fits."""
    from classifier.mail.store.training import QUICK_MAILS, Trainer

    with database.writing(directory.database) as store:
        most = None
        while most is None or most > QUICK_MAILS:
            with suppress(MemoryError):
                if not Trainer(directory, store).refresh(most):
                    directory.attempt.unlink(missing_ok=True)
                return
            most = (most or store.mails.evidence().total()) // 2


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    train(StoreDirectory(sys.argv[1]))
