"""The server's clients, none of whom may use up its time, memory or file descriptors."""

from __future__ import annotations

import asyncio
import math
import re
import socket
from collections.abc import Callable, Coroutine

from classifier.mail.spamd import protocol
from classifier.mail.spamd.protocol import RefusalError

# A client that sends or takes nothing for this long is dropped.
IDLE_SECONDS = 30.0
# How long open requests may take once the server is told to stop.
GRACE_SECONDS = 10.0
# At this many clients, or this many bytes held for them, those that are silent make room.
# Windows can watch 512 sockets, and Linux lets a process open 1,024 files.
MAX_CLIENTS = 500
MAX_HELD_BYTES = 160 * 1024 * 1024
# A client that has kept us waiting this long counts as silent. Local clients need milliseconds.
_SILENT_SECONDS = 0.25
# Between two tries at making room: short, because new clients are waiting.
_RETRY_SECONDS = 0.01
# Between two looks for idle clients. Windows runs a signal's handler only when the loop wakes,
# so this is also how long Ctrl-C takes there.
_SWEEP_SECONDS = 0.5
# Read or sent at once: most mails whole, yet little enough to let other clients in.
_BLOCK_BYTES = 256 * 1024
# Clients that are accepted in one go. Their mails are judged together, and more gain little.
_ACCEPTED_AT_ONCE = 8
# How long a refused client may go on sending.
_DRAIN_SECONDS = 2.0
# Before version 1.5, PING and SKIP have no blank line after them.
_HEAD = re.compile(rb"^(?:PING SPAMC/1\.[0-4]|SKIP SPAMC/[\d.]++)\r?\n|\n\r?\n")

Conversation = Callable[["Connection"], Coroutine[None, None, None]]


class Connection:
    """One client. Methods raise OSError if it is gone, and RefusalError."""

    def __init__(self, client: socket.socket, pool: ClientPool) -> None:
        self._socket, self._pool = client, pool
        self._loop = asyncio.get_running_loop()
        self._buffer = bytearray()
        self.held = 0
        #: Since when we have been waiting for the client, or infinity while it waits for us.
        self.waiting_since = self._loop.time()

    async def head(self) -> bytes:
        """The request up to its mail, or nothing if the client only connected."""
        while not (end := _HEAD.search(self._buffer, 0, protocol.MAX_HEAD)):
            if len(self._buffer) > protocol.MAX_HEAD:
                raise RefusalError("EX_PROTOCOL", "the request's header is too long")
            if not await self._receive():
                if self._buffer and not self._buffer.startswith(b"PING"):
                    raise RefusalError("EX_PROTOCOL", "the request's header is cut short")
                return bytes(self._buffer)
        head = bytes(self._buffer[: end.end()])
        del self._buffer[: end.end()]
        return head

    async def body(self, length: int | None) -> bytes:
        """The next `length` bytes, or with None all the rest."""
        while (length is None or len(self._buffer) < length) and await self._receive():
            protocol.check_size(len(self._buffer))
            if self.held > _BLOCK_BYTES and not self._pool.has_memory_for(self):
                raise RefusalError("EX_TEMPFAIL", "too many large mails at once")
        if length is not None and len(self._buffer) < length:
            raise RefusalError("EX_PROTOCOL", "the mail is shorter than its Content-length")
        body = bytes(memoryview(self._buffer)[:length])
        self._buffer, self.waiting_since = bytearray(), math.inf
        return body

    async def send(self, reply: bytes) -> None:
        """Send the reply, and then the end of the stream."""
        self.held = len(reply)
        self._buffer = bytearray()
        for start in range(0, len(reply), _BLOCK_BYTES):
            self.waiting_since = self._loop.time()
            await self._loop.sock_sendall(self._socket, reply[start : start + _BLOCK_BYTES])
        self._socket.shutdown(socket.SHUT_WR)

    async def drain(self) -> None:
        """Let a refused client finish sending, since closing on it would destroy our reply."""
        async with asyncio.timeout(_DRAIN_SECONDS):
            while await self._loop.sock_recv(self._socket, _BLOCK_BYTES):
                await asyncio.sleep(0)

    async def _receive(self) -> bool:
        if self.held > _BLOCK_BYTES:
            await asyncio.sleep(0)  # A fast sender's bytes are always there, so let others in.
        self.waiting_since = self._loop.time()
        block = await self._loop.sock_recv(self._socket, _BLOCK_BYTES)
        self._buffer += block
        self.held += len(block)
        return bool(block)


class ClientPool:
    """Accepts clients, and holds a conversation with each. It needs a selector event loop."""

    def __init__(self, listener: socket.socket, converse: Conversation) -> None:
        self._listener, self._converse = listener, converse
        self._loop = asyncio.get_running_loop()
        self._clients: dict[asyncio.Task[None], Connection] = {}
        listener.setblocking(False)
        self._listen()
        self._drop_idle()

    def has_memory_for(self, asking: Connection) -> bool:
        """Whether it may hold more. A client that holds still more and keeps us waiting goes."""
        if sum(client.held for client in self._clients.values()) <= MAX_HELD_BYTES:
            return True
        slow = self._silent_for(_SILENT_SECONDS)
        larger = [task for task in slow if self._clients[task].held > asking.held]
        for task in larger[:1]:
            self._clients[task].held = 0
            task.cancel()
        return bool(larger)

    async def close(self) -> None:
        """Take no more clients, and give the open requests time to finish."""
        while self._admit():
            pass
        self._loop.remove_reader(self._listener)
        self._listener.close()
        deadline = self._loop.time() + GRACE_SECONDS
        while self._clients and self._loop.time() < deadline:
            await asyncio.wait(self._clients, timeout=_SILENT_SECONDS)
            for task in self._silent_for(_DRAIN_SECONDS):
                if not self._clients[task].held:
                    task.cancel()

    def _drop_idle(self) -> None:
        for task in self._silent_for(IDLE_SECONDS):
            task.cancel()
        self._loop.call_later(_SWEEP_SECONDS, self._drop_idle)

    def _listen(self) -> None:
        if self._listener.fileno() >= 0:
            self._loop.add_reader(self._listener, self._admit)

    def _admit(self) -> bool:
        """Accept some clients, and leave the rest to other processes. True if more may be there."""
        try:
            room = MAX_CLIENTS - len(self._clients)
            for _ in range(min(room, _ACCEPTED_AT_ONCE)):
                self._start(self._listener.accept()[0])
            if room:
                return True
        except BlockingIOError:
            return False
        except OSError:  # No file descriptor is left.
            pass
        for task in self._silent_for(_SILENT_SECONDS)[: MAX_CLIENTS // 10]:
            task.cancel()
        self._loop.remove_reader(self._listener)
        self._loop.call_later(_RETRY_SECONDS, self._listen)
        return False

    def _start(self, client: socket.socket) -> None:
        def finish(task: asyncio.Task[None]) -> None:
            del self._clients[task]
            client.close()

        client.setblocking(False)
        connection = Connection(client, self)
        task = asyncio.create_task(self._converse(connection))
        self._clients[task] = connection
        task.add_done_callback(finish)

    def _silent_for(self, seconds: float) -> list[asyncio.Task[None]]:
        """The conversations that have waited this long for their client, oldest first."""
        since = self._loop.time() - seconds
        return [task for task, client in self._clients.items() if client.waiting_since < since]
