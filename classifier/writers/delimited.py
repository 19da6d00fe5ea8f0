"""CSV and TSV that a spreadsheet opens as they were meant."""

import codecs
import csv
import io
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from classifier.readers.tables import numbers
from classifier.writers.sheet import Sheet

# A spreadsheet takes a cell for a formula if it begins with one of these, after any space.
_FORMULA_STARTS = ("=", "+", "-", "@")
# More than any header takes, and less than the longest cell that `csv` reads.
_HEADER_CHARACTERS = 100_000


def write(sheet: Sheet, stream: BinaryIO) -> None:
    """Write UTF-8. Semicolons stay, as the user's spreadsheet evidently expects them."""
    delimiter = "\t" if sheet.name.lower().endswith(".tsv") else ","
    if delimiter == "," and sheet.delimiter == ";":
        delimiter = ";"
    guarded = 0
    stream.write(codecs.BOM_UTF8)  # Without it, Excel reads the local code page.
    for rows in chain([[sheet.header.copy()]], sheet.batches()):
        guarded += _guard_formulas(rows)
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(
            map(_with_decimal_commas, rows) if delimiter == ";" else rows
        )
        stream.write(text.getvalue().encode(errors="backslashreplace"))
    if guarded:
        sheet.note(
            f"{sheet.name}: put ' before {guarded} of the cells, which a spreadsheet would run "
            "as formulas; the other formats need none"
        )


def header(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = file.read(_HEADER_CHARACTERS).splitlines(keepends=True)
    splits = (next(csv.reader(lines, delimiter=delimiter), []) for delimiter in ",;\t")
    return [name.removeprefix("'") for name in max(splits, key=len)]


def _guard_formulas(rows: list[list[Any]]) -> int:
    """Put an apostrophe before each text that would be a formula. Returns how many there were."""
    guarded = 0
    for row in rows:
        for cell in row:
            if (
                isinstance(cell, str)
                and cell.lstrip().startswith(_FORMULA_STARTS)
                and cell.strip() not in _FORMULA_STARTS
                and not numbers.is_number(cell)
            ):
                row[row.index(cell)] = f"'{cell}"
                guarded += 1
    return guarded


def _with_decimal_commas(row: list[Any]) -> list[Any]:
    """Where semicolons part the cells, a spreadsheet would read 0.987 as 987."""
    return [repr(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row]
