"""What the running server takes of the machine. Its processes are all our descendants."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def _descendants(process: Path = Path("/proc/self")) -> list[Path]:
    """The processes of the server that is running, each as its folder in /proc."""
    ids = " ".join(each.read_text() for each in process.glob("task/*/children")).split()
    children = [process.with_name(each) for each in ids]
    return children + [each for child in children for each in _descendants(child)]


def seconds_worked() -> float:
    threads = (file for process in _descendants() for file in process.glob("task/*/schedstat"))
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e9


@contextmanager
def watching() -> Iterator[list[tuple[float, int]]]:
    """Readings of the server's processes: their megabytes together, and the most open files."""
    readings, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            with suppress(OSError):  # A training process has just ended.
                family = _descendants()
                pages = sum(int((each / "statm").read_text().split()[1]) for each in family)
                files = max(len(os.listdir(each / "fd")) for each in family)
                readings.append((pages * os.sysconf("SC_PAGE_SIZE") / 2**20, files))

    threading.Thread(target=watch).start()
    try:
        yield readings
    finally:
        done.set()
