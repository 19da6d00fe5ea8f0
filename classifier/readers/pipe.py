"""Standard input that stays open: JSON Lines or lines of text, read as they come."""

import select
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from typing import Any, BinaryIO, cast

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.readers import formats, streams, texts
from classifier.readers.formats import STANDARD_INPUT
from classifier.readers.objects import ObjectReader
from classifier.readers.record import Options, Record
from classifier.readers.tables import jsonl

# As much as a pipe holds at once.
_CHUNK_BYTES = 1 << 16


def bursts(stream: BinaryIO, options: Options) -> Iterator[Iterator[Record]]:
    """The stream's records, in runs. A run ends where reading on would mean waiting.

    Use up each run before asking for the next. Input that is not read by lines is one run.
    """
    pipe = _Pipe(stream, options)
    first = b"" if streams.is_file(stream) else pipe.read_lines()
    if b"\0" in first or not (first and (options.lines or _is_object(first, options))):
        yield formats.read_stream(streams.rewound(first + pipe.unfinished, stream), options)
        return
    chunk = first
    while chunk:
        yield pipe.burst(chunk)
        if pipe.error:
            raise pipe.error
        chunk = pipe.read_lines()


class _Pipe:
    """A stream that is read in whole lines, as many at a time as have come."""

    def __init__(self, stream: BinaryIO, options: Options) -> None:
        self._stream, self._options = cast(BufferedIOBase, stream), options
        self._objects = ObjectReader(STANDARD_INPUT, options)
        self._line = 1
        self._has_ended = False
        #: The start of a line whose end has not come yet.
        self.unfinished = bytearray()
        #: What ended the last burst early. It waits, so that the lines above it are answered.
        self.error: IllegalArgumentException | None = None

    def read_lines(self, wait: bool = True) -> bytes:
        """The next whole lines. Empty at the end, or if there are none yet and we may not wait."""
        while not self._has_ended and (wait or self._is_ready()):
            block = self._stream.read1(_CHUNK_BYTES)
            self._has_ended = not block
            lines, newline, rest = block.rpartition(b"\n")
            if newline or self._has_ended:
                chunk = bytes(self.unfinished) + lines + newline
                self.unfinished[:] = rest
                return chunk
            self.unfinished += block
            streams.check_length(STANDARD_INPUT, len(self.unfinished))
        return b""

    def burst(self, chunk: bytes) -> Iterator[Record]:
        """The records in the chunk, and in those that are ready after it."""
        try:
            while chunk:
                yield from self._records(chunk)
                self._line += chunk.count(b"\n")
                chunk = self.read_lines(wait=False)
        except IllegalArgumentException as error:
            self.error = error

    def _records(self, chunk: bytes) -> Iterator[Record]:
        text = files.decode(chunk, STANDARD_INPUT, self._options.encoding)
        if self._options.lines:
            yield from texts.by_line(text, STANDARD_INPUT, self._line)
            return
        if self._line == 1:
            sample: list[tuple[int, Any]] = []
            with suppress(IllegalArgumentException):  # A bad line is reported in its turn.
                sample.extend(jsonl.values(text, STANDARD_INPUT))
            self._objects.choose_columns([row for row in sample if isinstance(row[1], dict)])
        for number, value in jsonl.values(text, STANDARD_INPUT, self._line):
            yield self._objects.record(number, value)

    def _is_ready(self) -> bool:
        try:
            return bool(select.select([self._stream], [], [], 0)[0])
        except (OSError, ValueError):  # Windows cannot ask a pipe.
            return False


def _is_object(chunk: bytes, options: Options) -> bool:
    """Whether the first line is one JSON object that is a row, and not a table of them."""
    line = chunk.decode("utf-8-sig", "replace").lstrip().partition("\n")[0]
    try:
        (_, value), *_ = jsonl.values(line, STANDARD_INPUT)
        return isinstance(value, dict) and jsonl.rows_in(value, STANDARD_INPUT, options) is None
    except ValueError:
        return False
