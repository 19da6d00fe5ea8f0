"""How many flipped labels `audit` misses, beside cleanlab: `python -m benchmarks.audit [TASK...]`.

Each ranks a training set in which some labels were flipped at random. A miss is a flip that is
not among its first rows, of which we look at as many as there are flips. Needs cleanlab.
"""

import json
import random
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.measure import CLASSIFIER, measure, print_table, workspace
from benchmarks.peers.tasks import read_table, write_table

# Each task's folder, and the number of draws. The largest is slow, and has many flips in one.
TASKS = {
    "sms": ("tasks/sms", 5),
    "youtube": ("tasks/youtube", 5),
    "enron1": ("tasks/enron1", 5),
    "banking": ("topics/banking", 1),
}
FLIPPED_SHARE = 0.05
# The logistic regression's C: scikit-learn's default, and one that suits TF-IDF better.
STRENGTHS = (1, 10)


def flipped(labels: Sequence[str], seed: int) -> tuple[list[str], set[int]]:
    """The labels with some changed to another at random, and the positions of those."""
    generator, names = random.Random(seed), sorted(set(labels))
    positions = generator.sample(range(len(labels)), round(FLIPPED_SHARE * len(labels)))
    noisy = list(labels)
    for position in positions:
        noisy[position] = generator.choice([name for name in names if name != labels[position]])
    return noisy, set(positions)


def ours(texts: Sequence[str], labels: Sequence[str], top: int, table: Path) -> list[int]:
    write_table(table, zip(labels, texts, strict=True))
    printed = measure([CLASSIFIER, "audit", table, "--json", "--top", str(top)], repeat=1).output
    rows = [int(json.loads(line)["source"].rpartition(":")[2]) for line in printed.splitlines()]
    return [row - 2 for row in rows]  # The first example is in a sheet's second row.


def cleanlab(texts: Sequence[str], labels: Sequence[str], top: int, strength: int) -> list[int]:
    numbers = np.unique(labels, return_inverse=True)[1]
    model = LogisticRegression(C=strength, max_iter=1000)
    vectors = TfidfVectorizer().fit_transform(texts)
    chances = cross_val_predict(model, vectors, numbers, cv=5, method="predict_proba")
    first: list[int] = np.argsort(get_label_quality_scores(numbers, chances))[:top].tolist()
    return first


def rows(folder: Path, names: Sequence[str]) -> Iterator[list[object]]:
    for name in names:
        path, draws = TASKS[name]
        truth, texts = zip(*read_table(folder / path / "train.csv"), strict=True)
        misses, seconds = [], []
        for seed in range(draws):
            labels, flips = flipped(truth, seed)
            started = time.perf_counter()
            found = [ours(texts, labels, len(flips), folder / "noisy.csv")]
            seconds.append(time.perf_counter() - started)
            found += [cleanlab(texts, labels, len(flips), strength) for strength in STRENGTHS]
            misses.append([len(flips.difference(first)) for first in found])
        means = [f"{fmean(column):.1f}" for column in zip(*misses, strict=True)]
        yield [name, len(texts), len(flips), draws, *means, f"{fmean(seconds):.1f} s"]


if __name__ == "__main__":
    peers = [f"cleanlab misses, C={strength}" for strength in STRENGTHS]
    header = ["Task", "Rows", "Flips", "Draws", "`audit` misses", *peers, "`audit` takes"]
    with workspace("tasks", "topics") as unpacked:
        print_table(header, rows(unpacked, sys.argv[1:] or list(TASKS)))
