"""The naive Bayes exercise's format: each mail begins with a `#*#*# label` line."""

import re
from collections.abc import Iterator

from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options, Record

ENCODING = "latin-1"

_MARK = "#*#*#"
_START = re.compile(rf"\n[ \t]*{re.escape(_MARK)}([^\n]*)")


def recognises(head: str) -> bool:
    return head.lstrip().startswith(_MARK)


def read(text: str, name: str, options: Options) -> Iterator[Record]:
    """One record for each mail."""
    before, *pieces = _START.split("\n" + text.replace("\r\n", "\n").replace("\r", "\n"))
    line = before.count("\n") + 1
    for label, content in zip(pieces[::2], pieces[1::2], strict=True):
        if options.needs_labels and not label.strip():
            raise IllegalArgumentException(f"{name}, line {line}: add the label after {_MARK}")
        yield Record(f"{name}:{line}", label.strip() or None, Email(content[1:]))
        line += content.count("\n") + 1
