"""The server's log: a line for each request, and each trouble once. It never quotes a mail."""

import io
import re
import select
import string
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO
from urllib.parse import quote_from_bytes

from attrs import define, field

from classifier.mail.verdict import Verdict
from classifier.printable import visible
from classifier.readers.parsing import mime

# A trouble that has been gone for this long is news when it comes back.
_FORGET_TROUBLE_SECONDS = 3600.0
# Troubles that are remembered: enough for one in each store of a large server.
_MAX_TROUBLES = 10_000
# Of a user's name or a Message-ID. With every byte escaped, a line still fits one write to a pipe.
_MAX_VALUE_BYTES = 255
# The Message-ID is sought this far into a mail, which is past the end of any real header.
_MAX_HEAD_BYTES = 64 * 1024

_MESSAGE_ID = re.compile(rb"\nmessage-id:(?:[ \t]|\r?\n[ \t])*+(\S+)", re.IGNORECASE)
_UNESCAPED = string.punctuation.replace("%", "")


@define
class Entry:
    """What is known of one request. The server fills it in as it goes."""

    command: str = "-"
    user: bytes = b""
    outcome: str = ""
    size: int = 0
    message_id: bytes = b""
    started: float = field(factory=time.perf_counter)

    def set_mail(self, mail: bytes) -> None:
        head = mime.BLANK_LINE.split(b"\n" + mail[:_MAX_HEAD_BYTES], maxsplit=1)[0]
        found = _MESSAGE_ID.search(head)
        self.size, self.message_id = len(mail), found[1] if found else b""

    def set_verdict(self, verdict: Verdict) -> None:
        self.outcome = f"verdict={verdict.label} score={verdict.score:.1f} tests={verdict.tests}"

    def line(self) -> str:
        milliseconds = (time.perf_counter() - self.started) * 1000
        return (
            f"{self.command} user={_escaped(self.user)} {self.outcome} "
            f"bytes={self.size} ms={milliseconds:.1f} id={_escaped(self.message_id)}"
        )


def _escaped(value: bytes) -> str:
    """A stranger's text as one word, so that it can forge neither a field nor a line."""
    return quote_from_bytes(value[:_MAX_VALUE_BYTES], _UNESCAPED) or "-"


class Troubles:
    """Passes each trouble to `note` once, however many requests meet it. Threads may share one."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self._note = note
        self._lock = threading.Lock()
        self._last_seen: dict[str, float] = {}

    def report(self, trouble: str) -> None:
        now = time.monotonic()
        with self._lock:
            last = self._last_seen.pop(trouble, None)
            self._last_seen[trouble] = now
            if len(self._last_seen) > _MAX_TROUBLES:
                del self._last_seen[next(iter(self._last_seen))]
        if last is None or now - last > _FORGET_TROUBLE_SECONDS:
            self._note(f"classifier: {trouble}")


class LogStream:
    """Writes lines to an unbuffered stream, and drops those that it cannot take at once.

    Otherwise a full disk, or a pipe that nobody reads, would stop the mail.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self._dropped = 0

    def write(self, line: str) -> None:
        with self._lock:
            gap = f"classifier: {self._dropped} lines of this log are lost\n" * (self._dropped > 0)
            self._dropped += 1
            with suppress(OSError):
                if self._has_room():
                    self._stream.write(f"{gap}{visible(line)}\n".encode())
                    self._dropped = 0

    def _has_room(self) -> bool:
        if sys.platform != "win32":  # There, `select` takes only sockets.
            with suppress(io.UnsupportedOperation):  # The stream is in memory.
                return bool(select.select([], [self._stream], [], 0)[1])
        return True
