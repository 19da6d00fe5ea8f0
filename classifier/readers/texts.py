"""Plain text: one input in a file, or one on each line."""

import io
from collections.abc import Iterator

from classifier import modelfile
from classifier.core.email import Email
from classifier.errors import Advice, Setting
from classifier.readers.record import Layout, Options, Record

_ONE_COLUMN = Layout(["text"], None, modelfile.Columns((), None, "text"))
# A file of so many filled lines may be a list of texts.
_MANY_LINES = 3


def whole(text: str, name: str, options: Options, alone: bool) -> Iterator[Record]:
    """The text as one record. Where it stands `alone` and may be a list, a note says so."""
    lines = sum(1 for line in text.splitlines() if line.strip())
    if alone and not options.labelled and lines >= _MANY_LINES:
        problem = f"{name}: read its {lines} lines as one text"
        options.note(Advice(problem, "for an answer to each line, say {}", Setting("lines")))
    yield Record(name, None, Email(text))


def by_line(text: str, name: str, start: int = 1) -> Iterator[Record]:
    """One record for each line, even a blank one. The first is number `start`."""
    for number, line in enumerate(io.StringIO(text, newline=None), start):
        line = line.removesuffix("\n")
        yield Record(f"{name}:{number}", None, Email(line), _ONE_COLUMN, [line])
