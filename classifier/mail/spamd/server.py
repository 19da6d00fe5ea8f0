"""The spamd server's conversations. One event loop talks to all, and threads do the long jobs."""

import asyncio
import socket
import zlib
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress

from classifier.errors import IllegalArgumentException, one_line
from classifier.mail.inbox import Inbox
from classifier.mail.judge import Judge
from classifier.mail.spamd import protocol
from classifier.mail.spamd.connection import ClientPool, Connection
from classifier.mail.spamd.protocol import RefusalError, Request
from classifier.readers import Record

# In bytes. A small mail is judged at once, as threads only get in each other's way. The
# others wait in two queues, so that huge mail never delays the rest.
_SMALL, _LARGE = 64_000, 1_000_000


class Server:
    """Answers with `judge`'s verdicts. TELL is refused unless there is an `inbox` to learn."""

    def __init__(self, judge: Judge, inbox: Inbox | None, note: Callable[[str], None]) -> None:
        self._judge, self._inbox, self._note = judge, inbox, note
        self._trouble = ""
        self._stopped: Future[None] = Future()
        self._medium, self._large, self._learning = (ThreadPoolExecutor(1) for _ in range(3))

    def run(self, listener: socket.socket, ready: Callable[[], None]) -> None:
        """Serve, in any thread, until `stop` is called, and then finish the open requests."""
        self._judge.verdict(b"Content-Type: text/html\n\n<p>This loads the model and the parser.")
        with self._medium, self._large, self._learning:
            asyncio.run(self._serve(listener, ready))

    def stop(self) -> None:
        """Make `run` return. Another thread or a signal handler may call this, at any time."""
        with suppress(InvalidStateError):
            self._stopped.set_result(None)

    async def _serve(self, listener: socket.socket, ready: Callable[[], None]) -> None:
        pool = ClientPool(listener, self._converse)
        ready()
        await asyncio.wrap_future(self._stopped)
        await pool.close()

    async def _converse(self, client: Connection) -> None:
        with suppress(OSError):  # The client has gone, or is too slow.
            try:
                await client.send(await self._answer(client))
            except RefusalError as refusal:
                await client.send(refusal.reply)
                await client.drain()

    async def _answer(self, client: Connection) -> bytes:
        head = await client.head()
        if not head:
            return b""
        request = protocol.parse(head)
        if request.command in ("PING", "SKIP"):
            return protocol.PONG if request.command == "PING" else b""
        body = await client.body(request.length())
        loop = asyncio.get_running_loop()
        if request.command == "TELL":
            return await loop.run_in_executor(self._learning, self._tell, request, body)
        size = _size(request, body)
        if size < _SMALL:
            return self._scan(request, body)
        threads = self._medium if size < _LARGE else self._large
        return await loop.run_in_executor(threads, self._scan, request, body)

    def _scan(self, request: Request, body: bytes) -> bytes:
        mail = request.mail(body)
        verdict = self._judge.verdict(mail)
        if verdict.trouble and verdict.trouble != self._trouble:
            self._note(f"classifier: answering unsure: {verdict.trouble}")
        self._trouble = verdict.trouble
        return protocol.scanned(request, mail, verdict)

    def _tell(self, request: Request, body: bytes) -> bytes:
        if self._inbox is None:
            raise RefusalError("EX_NOPERM", "this server was not started with TELL allowed")
        wish = request.wish()
        records = [Record("the request", wish, request.mail(body))]
        try:
            if wish == "forget":
                return protocol.told(wish, "forgotten" in self._inbox.forget(records))
            return protocol.told(wish, bool(wish) and "known" not in self._inbox.learn(records))
        except (OSError, IllegalArgumentException) as error:
            self._note(f"classifier: {one_line(error)}")
            raise RefusalError("EX_TEMPFAIL", "the store cannot be written") from error


def _size(request: Request, body: bytes) -> int:
    """The size of the request's mail, if that is less than `_LARGE`."""
    if "compress" in request.fields and len(body) < _LARGE:
        with suppress(zlib.error):
            return len(zlib.decompressobj().decompress(body, _LARGE))
    return len(body)
