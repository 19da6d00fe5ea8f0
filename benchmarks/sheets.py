"""What writing a sheet adds to classifying its rows: `python -m benchmarks.sheets [ROWS]`."""

import csv
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks import tables
from benchmarks.measure import CLASSIFIER, measure, print_table, workspace

ROWS = 1_000_000


def rows(folder: Path, count: int) -> Iterator[list[object]]:
    """Plain `classify`, and then `-o` in each format, on the texts of `sms` over and over."""
    task, model, data = folder / "tasks/sms", folder / "sms.model", folder / "rows.csv"
    measure([CLASSIFIER, "train", task / "train.csv", "-m", model], repeat=1)
    texts = islice(cycle(text for _, text in tables.rows(task / "test.csv")), count)
    with data.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(["id", "text"])
        csv.writer(file).writerows(enumerate(texts, 1))

    classify = [CLASSIFIER, "classify", str(data), "-m", str(model)]
    plain = measure(classify, repeat=1)
    yield ["`classify`", plain, "1.00"]
    for suffix in "csv", "jsonl", "parquet", "xlsx":
        run = measure([*classify, "-o", folder / f"out.{suffix}"], repeat=1)
        yield [f"`classify -o out.{suffix}`", run, f"{run.seconds / plain.seconds:.2f}"]


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else ROWS
    with workspace("tasks") as folder:
        print_table([f"{count:,} rows", "Time and memory", "Times plain"], rows(folder, count))


if __name__ == "__main__":
    main()
