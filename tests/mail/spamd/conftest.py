import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.mail.spamd.client import ask


@pytest.fixture
def log():
    """The lines that the last `serving` logged after it began to listen."""
    return []


@pytest.fixture
def serving(run, store, socket_path, log):
    """Call with a function, to run it while `serve` runs in this process, and get its result."""

    def serve(talk, *flags):
        ended = threading.Event()

        def client():
            while not ended.wait(0.005):
                with suppress(OSError):
                    ask(socket_path, b"PING SPAMC/1.5\r\n\r\n")
                    break
            try:
                return talk()
            finally:
                if not ended.is_set():
                    os.kill(os.getpid(), signal.SIGTERM)

        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(client)
            try:
                arguments = "--store", store, "--socket", socket_path, "--workers", 1, *flags
                log[:] = run("serve", *arguments).stderr.splitlines()[1:]
            finally:
                ended.set()
            return result.result()

    return serve


@pytest.fixture
def answers(serving, socket_path):
    return lambda *sent, flags=(): serving(
        lambda: [ask(socket_path, each) for each in sent], *flags
    )


@pytest.fixture
def spamc(program):
    def call(*arguments, mail=b""):
        command = [program("spamc"), "-F", os.devnull, "-x", *map(str, arguments)]
        done = subprocess.run(command, input=mail, capture_output=True)
        return done.returncode, done.stdout

    return call
