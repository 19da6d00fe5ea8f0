"""Timing a web server that a command starts."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.measure import Command


@contextmanager
def serving(command: Command) -> Iterator[HTTPConnection]:
    """A connection to the server whose address the command prints on its first line."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            (url,) = (word for word in process.stdout.readline().split() if "://" in word)
            with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
                yield connection
        finally:
            process.terminate()


def milliseconds(
    server: HTTPConnection, path: str, body: str, content_type: str = "application/json"
) -> float:
    """The time that one POST takes. Raises RuntimeError on a refusal."""
    started = time.perf_counter()
    server.request("POST", path, body.encode(), {"Content-Type": content_type})
    response = server.getresponse()
    response.read()
    if response.status != 200:
        raise RuntimeError(f"{path} answered {response.status}")
    return 1000 * (time.perf_counter() - started)
