"""The sockets that the server listens on. Neither can be reached from another machine."""

import errno
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from classifier.errors import Advice, IllegalArgumentException, Setting

LOOPBACK = "127.0.0.1"
# Connections that may wait to be accepted: twice as many as we serve at once.
_BACKLOG = 1024


def on_port(port: int) -> socket.socket:
    """Listen on a loopback port, or with 0 on any free one. Raises OSError."""
    try:
        return socket.create_server((LOOPBACK, port), backlog=_BACKLOG)
    except OSError as error:
        cause = Advice(
            os.strerror(error.errno or 0),
            "choose another {} above 1023, or {}",
            Setting("port"),
            Setting("socket"),
        )
        raise OSError(error.errno, cause, f"port {port}") from error


@contextmanager
def on_socket(path: Path, group: str | None = None) -> Iterator[socket.socket]:
    """Listen on a Unix socket for its owner, and the group if one is given. Removes it after.

    Raises OSError if the path is taken, and IllegalArgumentException on an unknown group and on
    a system without such sockets.
    """
    if not hasattr(socket, "AF_UNIX"):
        advice = Advice("this system has no Unix sockets", "use {}", Setting("port"))
        raise IllegalArgumentException(advice)
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            _remove_if_dead(path)
            listener.bind(os.fspath(path))
        except OSError as error:
            cause = Advice(error.strerror or str(error), "choose another {}", Setting("socket"))
            raise OSError(error.errno, cause, os.fspath(path)) from error
        ours = path.stat()
        try:
            _permit(path, group)  # Nobody can connect before `listen`.
            listener.listen(_BACKLOG)
            yield listener
        finally:
            # While we finished our requests, the next server may have taken the path.
            with suppress(FileNotFoundError):
                if path.stat().st_mtime_ns == ours.st_mtime_ns:
                    path.unlink()


def _remove_if_dead(path: Path) -> None:
    """Remove the socket of a server that was killed."""
    if path.is_socket():
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            if probe.connect_ex(os.fspath(path)) == errno.ECONNREFUSED:
                path.unlink()


def _permit(path: Path, group: str | None) -> None:
    if group is not None:
        try:
            shutil.chown(path, group=int(group) if group.isdecimal() else group)
        except LookupError as error:
            raise IllegalArgumentException(f"there is no group {group!r}; check it") from error
    path.chmod(0o600 if group is None else 0o660)
