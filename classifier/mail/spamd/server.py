"""The spamd server as a whole: starting its processes, and stopping them."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

from classifier.mail.spamd.connection import ClientPool
from classifier.mail.spamd.judges import Judges
from classifier.mail.spamd.log import Troubles
from classifier.mail.spamd.responder import Responder
from classifier.mail.spamd.training_queue import TrainingQueue
from classifier.mail.spamd.workers import Upkeep, Worker, process_count

_WARM_UP = b"Content-Type: text/html\n\n<p>This loads the model and the parser."


class Server:
    """Answers with the judges' verdicts, and gives each line of its log to `note`. It runs once.

    `workers` is the number of processes, and None means one for each core, up to four. Each
    process calls its own copy of `note`.
    """

    def __init__(
        self,
        judges: Judges,
        note: Callable[[str], None],
        *,
        allow_tell: bool = False,
        workers: int | None = 1,
    ) -> None:
        self._judges, self._note, self._allow_tell = judges, note, allow_tell
        self._processes = process_count(workers)
        self._stopped: Future[None] = Future()

    def run(self, listener: socket.socket, ready: Callable[[], None]) -> None:
        """Serve, in any thread, until `stop` is called, and then finish the open requests."""
        first = self._judges.shared.judge.verdict(_WARM_UP)
        self._judges.shared.judge.close()  # An open database must not cross a fork.
        self._judges.max_bytes //= self._processes
        ready()
        serve = partial(self._serve, listener)
        workers = [Worker(serve, self.stop) for _ in range(self._processes - 1)]
        report = Troubles(self._note).report
        if first.trouble:
            report(first.trouble)
        with (
            closing(TrainingQueue(report)) as training,
            ThreadPoolExecutor(self._processes) as relays,
        ):
            upkeep = Upkeep(report, training.add)
            for worker in workers:
                relays.submit(worker.relay_to, upkeep)
                self._stopped.add_done_callback(worker.stop)
            try:
                serve(upkeep)
            finally:
                self.stop()

    def stop(self) -> None:
        """Make `run` return. Another thread or a signal handler may call this, at any time."""
        with suppress(InvalidStateError):
            self._stopped.set_result(None)

    def _serve(self, listener: socket.socket, upkeep: Upkeep) -> None:
        async def until_stopped() -> None:
            pool = ClientPool(listener, responder.converse)
            await asyncio.wrap_future(self._stopped)
            await pool.close()

        responder = Responder(self._judges, upkeep, self._note, self._allow_tell)
        # The default loop on Windows cannot watch a listening socket.
        with closing(responder), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(until_stopped())
