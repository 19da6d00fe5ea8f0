"""Larger tables made from real ones."""

import csv
from pathlib import Path


def rows(path: Path) -> list[list[str]]:
    """A table's (label, text) rows, below its header."""
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def enlarged(path: Path, times: int, fresh: bool = False) -> Path:
    """A table with each row `times` over. `fresh` gives each copy words of its own.

    Plain copies teach a tree nothing new; fresh ones make it grow in step with the rows.
    """
    target = path.with_stem(f"{path.stem}-{times}-{fresh}")
    original = rows(path)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["label", "text"])
        for copy in range(times):
            mark = f"{copy} " if fresh and copy else " "
            writer.writerows((label, text.replace(" ", mark)) for label, text in original)
    return target
