"""fastText's format: one text a line, with a `__label__name` among its words."""

import re
from collections.abc import Iterator

from classifier import files
from classifier.readers.record import Options
from classifier.readers.tables.table import NumberedRow, Table, cell

_LABEL = re.compile(r"(?<!\S)__label__(\S+)")
_FIRST_LINE = re.compile(r"\s*(__label__[^\s,;|]+,?\s|[^\r\n]*\s__label__\S+[ \t]*[\r\n])")


def recognises(head: str) -> bool:
    return _FIRST_LINE.match(head) is not None


def read(data: bytes, name: str, options: Options) -> Table:
    """A table of the columns `label` and `text`."""
    encoding = options.encoding or files.detect(data)

    def rows() -> Iterator[NumberedRow]:
        for number, line in enumerate(files.text_stream(data, encoding), 1):
            if line := line.removeprefix("\ufeff").strip():
                labels = [label.removesuffix(",") for label in _LABEL.findall(line)]
                label = labels[0] if len(labels) == 1 else cell(labels or None)
                yield number, [label, _LABEL.sub("", line).strip()]

    return Table(name, ["label", "text"], rows, unit="line")
