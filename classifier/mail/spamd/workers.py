"""The server's further processes. Each is a fork that accepts clients on the same socket."""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from classifier.parallel import usable_cores

# Four judge some thousands of mails a second, and each more takes memory from the users' models.
_MAX_DEFAULT_WORKERS = 4


class Upkeep(NamedTuple):
    """What only the first process does, so that it is done once. Any thread may call these."""

    #: Log a trouble.
    report: Callable[[str], None]
    #: Have a store trained.
    train: Callable[[Path], None]


def process_count(wanted: int | None) -> int:
    """How many processes judge, the first included. Only on Linux is it safe to fork."""
    if sys.platform != "linux":
        return 1
    return wanted or min(usable_cores(), _MAX_DEFAULT_WORKERS)


class Worker:
    """A process that runs `serve`. It calls `stop` when it is told to, or when we are killed.

    Make all workers before any thread, which a fork would leave behind with its locks.
    """

    def __init__(self, serve: Callable[[Upkeep], None], stop: Callable[[], None]) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, its_end = context.Pipe()
        self._process = context.Process(target=self._run, args=(its_end, serve, stop))
        self._process.start()
        its_end.close()

    def relay_to(self, upkeep: Upkeep) -> None:
        """Pass on what the worker asks for, until it ends."""
        with suppress(EOFError, OSError):
            while True:
                job, argument = self._pipe.recv()
                getattr(upkeep, job)(argument)
        self._process.join()
        if self._process.exitcode:
            upkeep.report(f"a worker ended with status {self._process.exitcode}; the others go on")

    def stop(self, *_: object) -> None:
        """Have it finish its open requests, and end."""
        with suppress(OSError):
            self._pipe.send(None)

    def _run(
        self, pipe: Connection, serve: Callable[[Upkeep], None], stop: Callable[[], None]
    ) -> None:
        def await_end() -> None:
            pipe.poll(None)
            stop()

        def ask(job: str, argument: object) -> None:
            with suppress(OSError):
                pipe.send((job, argument))

        self._pipe.close()
        threading.Thread(target=await_end, daemon=True).start()
        serve(Upkeep(partial(ask, "report"), partial(ask, "train")))
