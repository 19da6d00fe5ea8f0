"""The standard streams, which behave alike on every system."""

import errno
import io
import os
import sys


def use_utf8() -> None:
    """Make files and pipes UTF-8, as Windows does not. A terminal keeps its own encoding."""
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            errors = "surrogateescape" if stream is sys.stdin else "backslashreplace"
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=errors)


def is_closed_pipe(error: Exception) -> bool:
    """Whether our output's reader has gone, as after `| head`. Windows calls that EINVAL."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def discard_output() -> None:
    """Point standard output elsewhere, since Python flushes it once more at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
