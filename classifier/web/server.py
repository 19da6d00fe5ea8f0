"""Serves a web app to this machine only."""

import logging
import socket
import sys
from contextlib import closing

import waitress
from flask import Flask

from classifier.errors import Advice, Setting
from classifier.web.guard import MAX_BYTES

HOST = "127.0.0.1"
# In bytes. Up to here an oversized request gets our own message; past it, waitress's bare one.
_MAX_REQUEST = 4 * MAX_BYTES
# In bytes. Waitress moves anything larger to a temporary file, so nothing may reach it.
_IN_MEMORY = sys.maxsize


class Server:
    """Listens from the moment it is made. Raises OSError if the port cannot be had."""

    def __init__(self, app: Flask, port: int) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            problem = Advice(
                f"cannot listen on port {port}", "choose another with {}", Setting("port")
            )
            raise OSError(error.errno, problem) from error
        self.app = app
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}/"

    def run(self) -> None:
        """Answer requests until Ctrl-C."""
        # It warns whenever a request has to wait, as one does when a slider is dragged.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        with closing(self):
            waitress.serve(
                self.app,
                sockets=[self._socket],
                max_request_body_size=_MAX_REQUEST,
                inbuf_overflow=_IN_MEMORY,
                outbuf_overflow=_IN_MEMORY,
            )

    def close(self) -> None:
        """Stop listening."""
        self._socket.close()
