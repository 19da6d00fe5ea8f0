"""The server's clients, none of whom may use up its time, memory or file descriptors."""

from __future__ import annotations

import asyncio
import re
import socket
from collections.abc import Callable, Coroutine
from contextlib import suppress

from classifier.mail import protocol
from classifier.mail.protocol import RefusalError

# A client that sends or takes nothing for this long is dropped.
IDLE_SECONDS = 30.0
# Beyond this many, the client that has been silent the longest makes room. The usual limit on
# open files is 1,024, and 256 on macOS.
MAX_CLIENTS = 200
# Large mails are turned away, to be sent again, while all clients together hold this many bytes.
MAX_HELD = 160 * 1024 * 1024
_BLOCK = 256 * 1024
_DRAIN_SECONDS = 2.0
# Before version 1.5, PING and SKIP have no blank line after them.
_HEAD = re.compile(rb"^(?:PING SPAMC/1\.[0-4]|SKIP SPAMC/[\d.]++)\r?\n|\n\r?\n")

Conversation = Callable[["Connection"], Coroutine[None, None, None]]


class Connection:
    """One client. Methods raise OSError if it is gone or idle, and RefusalError."""

    def __init__(self, client: socket.socket, crowd: Crowd) -> None:
        self._socket, self._crowd = client, crowd
        self._loop = asyncio.get_running_loop()
        self._buffer = bytearray()
        self.held = 0
        #: Since when we have been waiting for the client, or None while it waits for us.
        self.waiting_since: float | None = self._loop.time()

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
            if self.held > 4 * _BLOCK and self._crowd.held() > MAX_HELD:
                raise RefusalError("EX_TEMPFAIL", "too many large mails at once")
        if length is not None and len(self._buffer) < length:
            raise RefusalError("EX_PROTOCOL", "the mail is shorter than its Content-length")
        body = bytes(memoryview(self._buffer)[:length])
        self._buffer, self.waiting_since = bytearray(), None
        return body

    async def send(self, reply: bytes) -> None:
        """Send the reply, and then the end of the stream."""
        self.held = len(reply)
        self._buffer = bytearray()
        for start in range(0, len(reply), _BLOCK):
            self.waiting_since = self._loop.time()
            if start and self._crowd.held() > 2 * MAX_HELD:
                raise ConnectionAbortedError("too many large replies are waiting")
            async with asyncio.timeout(IDLE_SECONDS):
                await self._loop.sock_sendall(self._socket, reply[start : start + _BLOCK])
        self._socket.shutdown(socket.SHUT_WR)

    async def drain(self) -> None:
        """Let a refused client finish sending, since closing on it would destroy our reply."""
        async with asyncio.timeout(_DRAIN_SECONDS):
            while await self._loop.sock_recv(self._socket, _BLOCK):
                await asyncio.sleep(0)

    async def _receive(self) -> bool:
        if self.held > _BLOCK:
            await asyncio.sleep(0)  # A fast sender's bytes are always there, so let others in.
        self.waiting_since = self._loop.time()
        async with asyncio.timeout(IDLE_SECONDS):
            block = await self._loop.sock_recv(self._socket, _BLOCK)
        self._buffer += block
        self.held += len(block)
        return bool(block)


class Crowd:
    """All the open connections."""

    def __init__(self) -> None:
        self._clients: dict[asyncio.Task[None], Connection] = {}

    def held(self) -> int:
        """The bytes that they hold together."""
        return sum(client.held for client in self._clients.values())

    def admit(self, listener: socket.socket, converse: Conversation) -> None:
        """Start a conversation with the next client in the queue, if there is room."""
        if len(self._clients) >= MAX_CLIENTS:
            self._make_room()
            return
        with suppress(OSError):  # The queue is empty, or the client has left it.
            while len(self._clients) < MAX_CLIENTS:
                self._start(listener.accept()[0], converse)

    async def leave(self, seconds: float) -> None:
        """Wait for the conversations to end, but no longer than that."""
        if self._clients:
            await asyncio.wait(self._clients, timeout=seconds)

    def _start(self, client: socket.socket, converse: Conversation) -> None:
        def finish(task: asyncio.Task[None]) -> None:
            del self._clients[task]
            client.close()

        client.setblocking(False)
        connection = Connection(client, self)
        task = asyncio.create_task(converse(connection))
        self._clients[task] = connection
        task.add_done_callback(finish)

    def _make_room(self) -> None:
        since = {task: each.waiting_since for task, each in self._clients.items()}
        silent = {task: moment for task, moment in since.items() if moment is not None}
        if silent:
            min(silent, key=silent.__getitem__).cancel()
