"""Many clients at once, from one thread, so that they take little of the machine."""

import selectors
import socket
import statistics
import time
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from attrs import frozen


@frozen
class Answer:
    request: bytes
    reply: bytes
    #: From connecting to the reply's end.
    seconds: float


def spamc_request(command: str, mail: bytes, user: str = "nobody", fields: str = "") -> bytes:
    head = f"{command} SPAMC/1.5\r\nUser: {user}\r\n{fields}Content-length: {len(mail)}\r\n\r\n"
    return head.encode() + mail


def http_request(path: str, mail: bytes) -> bytes:
    head = f"POST {path} HTTP/1.0\r\nContent-Length: {len(mail)}\r\n\r\n"
    return head.encode() + mail


def send_all(path: Path, requests: Iterable[bytes], clients: int) -> tuple[list[Answer], float]:
    """The answers, and how many came a second. Each client asks again as soon as it is answered."""
    answers: list[Answer] = []
    pending, began = iter(requests), time.perf_counter()
    with selectors.DefaultSelector() as selector:
        while True:
            for request in islice(pending, clients - len(selector.get_map())):
                started = time.perf_counter()
                client = socket.socket(socket.AF_UNIX)
                client.connect(str(path))
                client.sendall(request)
                selector.register(client, selectors.EVENT_READ, (client, request, started, []))
            if not selector.get_map():
                return answers, len(answers) / (time.perf_counter() - began)
            for key, _ in selector.select():
                client, request, started, blocks = key.data
                if block := client.recv(65536):
                    blocks.append(block)
                    continue
                answers.append(Answer(request, b"".join(blocks), time.perf_counter() - started))
                selector.unregister(client)
                client.close()


def median(answers: Sequence[Answer]) -> str:
    return f"{statistics.median(answer.seconds for answer in answers) * 1000:.2f} ms"
