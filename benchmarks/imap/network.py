"""A relay on loopback that delays each direction, as a distant server would, and counts bytes."""

import queue
import socket
import threading
import time
from contextlib import suppress


class DelayingRelay:
    """Adds `round_trip` seconds to every exchange with a port. It does not limit bandwidth."""

    def __init__(self, port: int, round_trip: float) -> None:
        self._target, self._delay = port, round_trip / 2
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        #: The bytes that have passed, in both directions.
        self.bytes = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            client = self._listener.accept()[0]
            server = socket.create_connection(("127.0.0.1", self._target))
            for source, sink in (client, server), (server, client):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                line: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                threading.Thread(target=self._read, args=(source, line), daemon=True).start()
                threading.Thread(target=_write, args=(sink, line), daemon=True).start()

    def _read(self, source: socket.socket, line: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 20):
                self.bytes += len(data)
                line.put((time.monotonic() + self._delay, data))
        line.put((time.monotonic() + self._delay, b""))


def _write(sink: socket.socket, line: queue.SimpleQueue[tuple[float, bytes]]) -> None:
    with suppress(OSError):
        while True:
            due, data = line.get()
            time.sleep(max(due - time.monotonic(), 0))
            if not data:
                return sink.shutdown(socket.SHUT_WR)
            sink.sendall(data)
