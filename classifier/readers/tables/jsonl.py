"""JSON Lines, one object a line, and JSON arrays of objects."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options
from classifier.readers.tables.table import SAMPLE_ROWS, Line, Table

_OPENING = re.compile(r'\s*\[?\s*\{\s*"')
# Between objects: space, commas, comment lines and Markdown fences.
_GAP = re.compile(r"(?:[\s,]+|(?:```|//|#)[^\r\n]*)*")


def recognises(head: str) -> bool:
    return _OPENING.match(head) is not None


def read(data: bytes, name: str, options: Options) -> Table:
    """A table with a column for each key. Its rows raise IllegalArgumentException on bad JSON."""
    text = files.decode(data, name, options.encoding)
    sample = [fields for _, fields in islice(_objects(text, name), SAMPLE_ROWS)]
    spellings = {key.strip().casefold(): key.strip() for row in sample[::-1] for key in row}
    if not spellings:
        raise IllegalArgumentException(f"{name}: the file has no rows")

    def rows() -> Iterator[Line]:
        for line, fields in _objects(text, name):
            by_key = {key.strip().casefold(): value for key, value in fields.items()}
            yield line, [_cell(by_key.get(key)) for key in spellings]

    return Table(name, list(spellings.values()), rows)


def _objects(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line, however the objects are laid out."""
    decoder = json.JSONDecoder(strict=False)
    line, counted = 1, 0
    position = _skip(text, 0)
    closing = "]" if text.startswith("[", position) else ""
    position = _skip(text, position + len(closing))
    while text[position : position + 1] != closing or _skip(text, position + 1) < len(text):
        line += text.count("\n", counted, position)
        counted = position
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise IllegalArgumentException(
                f'{name}, line {line}: expected a JSON object like {{"label": "ham", "text": "Hi"}}'
            )
        yield line, value
        position = _skip(text, end)


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
