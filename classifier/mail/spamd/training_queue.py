"""Training a server's stores in another process. In a thread it would hold up every verdict.

Run as a module, this is that process: it trains the stores that its arguments name.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from classifier.errors import IllegalArgumentException, one_line
from classifier.mail.inbox import Inbox

# Stores for one process: enough to pay for its start, and few enough for any command line.
_BATCH_STORES = 50
# Nobody waits for training, so it gets the lowest priority that there is.
_NICENESS = 19
# A store is trained again at most this often, so a folder that is moved whole trains few times.
_PAUSE_SECONDS = 1.0
# When the server stops, training has this long to finish: enough for any but a full training.
_GRACE_SECONDS = 5.0


class TrainingQueue:
    """Trains one store at a time, so that a thousand cannot use up memory. Threads may share one.

    `report` gets a line for each failure.
    """

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._changed = threading.Condition()
        #: The keys are the stores, in the order of their coming.
        self._waiting: dict[Path, None] = {}
        self._closing = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def add(self, directory: Path) -> None:
        """Have the store's model brought up to date, soon."""
        with self._changed:
            self._waiting[directory] = None
            self._changed.notify()

    def close(self) -> None:
        """Stop. A store whose training is cut short keeps its mail and its old model."""
        with self._changed:
            self._closing.set()
            self._changed.notify()
        self._thread.join(_GRACE_SECONDS)
        with self._changed:
            self._waiting.clear()
            if self._process:
                self._process.terminate()
        self._thread.join()

    def _work(self) -> None:
        while True:
            try:
                process = self._start_next()
            except OSError as error:
                self._report(f"cannot start training: {one_line(error)}")
                continue
            if process is None:
                return
            for line in process.communicate()[0].decode(errors="replace").splitlines():
                self._report(line)
            if process.returncode and not self._closing.is_set():
                self._report(f"training ended with status {process.returncode}; is memory short?")
            self._closing.wait(_PAUSE_SECONDS)

    def _start_next(self) -> subprocess.Popen[bytes] | None:
        """Wait for stores, and start their training. None means that the queue is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing.is_set())
            batch = list(islice(self._waiting, _BATCH_STORES))
            if not batch:
                return None
            for directory in batch:
                del self._waiting[directory]
            # With -P, no file in the working directory is taken for one of our modules.
            command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, *map(str, batch)]
            # In a process group of its own, it does not get the server's Ctrl-C.
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, process_group=0
            )
            return self._process


def train(directories: Iterable[str]) -> Iterator[str]:
    """Do whatever training is due in each store. Yields a line for each that fails."""
    for directory in directories:
        try:
            Inbox(directory).train()
        except (OSError, IllegalArgumentException) as error:
            yield f"cannot train: {one_line(error)}"


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    for failure in train(sys.argv[1:]):
        print(failure)
