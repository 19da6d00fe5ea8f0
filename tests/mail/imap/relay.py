"""A relay on loopback between us and a test server, whose connections can be made to fail."""

import select
import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.connections = 0
        #: The connections with a number below this pass nothing on, but stay open.
        self.silent_below = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                self.connections += 1
                arguments = client, self.connections - 1
                threading.Thread(target=self._pass_on, args=arguments, daemon=True).start()

    def _pass_on(self, client, number):
        address = "127.0.0.1", self._target
        with client, suppress(OSError), socket.create_connection(address) as server:
            for end in client, server:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while True:
                for end in select.select([client, server], [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    if number >= self.silent_below:
                        (server if end is client else client).sendall(data)
