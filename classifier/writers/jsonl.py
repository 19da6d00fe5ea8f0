"""JSON Lines: one object a row."""

import json
from pathlib import Path
from typing import BinaryIO

from classifier.readers.record import as_json, value
from classifier.writers.sheet import Sheet

# Dates and other values that JSON lacks are written as their text.
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode
# JSON allows these in a string, but many programs take them for the end of a line.
_LINE_BREAKS = "\x85\u2028\u2029"


def write(sheet: Sheet, stream: BinaryIO) -> None:
    keys = sheet.keys()
    for rows in sheet.batches():
        text = "".join([_line(dict(zip(keys, map(value, row), strict=True))) for row in rows])
        for character in _LINE_BREAKS:
            text = text.replace(character, f"\\u{ord(character):04x}")
        stream.write(text.encode(errors="backslashreplace"))


def header(path: Path) -> list[str]:
    with path.open("rb") as file:
        try:
            first = json.loads(file.readline())
        except (ValueError, RecursionError):
            return []
    return list(first) if isinstance(first, dict) else []


def _line(fields: dict[str, object]) -> str:
    try:
        return _encode(fields) + "\n"
    except ValueError:
        return _encode(as_json(fields)) + "\n"
