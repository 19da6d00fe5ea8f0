"""What following `label`'s suggestions saves: `python -m benchmarks.labelling [TASK...]`.

A task's training set is the sheet. From a few random labels, the suggested rows are labelled round
after round, and a model of those labels is compared with one of random labels on the test set.
"""

import random
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from attrs import evolve

from benchmarks.measure import print_table, workspace
from classifier import bulk, labelling, readers, registry
from classifier.evaluation import Evaluation
from classifier.readers import Record

# Each task's folder, and the number of draws. Many labels are slow to train.
TASKS = {
    "sms": ("tasks/sms", 5),
    "youtube": ("tasks/youtube", 5),
    "enron1": ("tasks/enron1", 3),
    "banking": ("topics/banking", 1),
}
FIRST_LABELS, MOST_LABELS, RANDOM_LABELS = 20, 200, 400


def accuracy(sheet: Sequence[Record], known: Collection[int], test: Sequence[Record]) -> float:
    model = bulk.train("ngram", [sheet[position] for position in sorted(known)])
    return Evaluation.of(bulk.predict(model, test)).accuracy


def labelled(sheet: Sequence[Record], known: Collection[int]) -> labelling.Labelling:
    partly = [each if p in known else evolve(each, label=None) for p, each in enumerate(sheet)]
    return labelling.label(registry.get("ngram"), partly)


def claim_and_truth(sheet: Sequence[Record], known: Collection[int]) -> list[float]:
    """The accuracy that `label` expects of its predictions, its lower bound, and the real one."""
    found = labelled(sheet, known)
    right = fmean(guess.label == sheet[p].label for p, guess in found.predicted.items())
    return [found.accuracy or 0, found.accuracy_at_least or 0, right]


def draw(sheet: Sequence[Record], test: Sequence[Record], seed: int) -> list[float]:
    """The test accuracies, then `claim_and_truth` after suggested labels and after random ones."""
    shuffled = random.Random(seed).sample(range(len(sheet)), len(sheet))
    known = set(shuffled[:FIRST_LABELS])
    while len(known) < MOST_LABELS:
        known.update(labelled(sheet, known).suggested)
    few, many = set(shuffled[:MOST_LABELS]), set(shuffled[:RANDOM_LABELS])
    accuracies = [accuracy(sheet, chosen, test) for chosen in (known, few, many)]
    return accuracies + claim_and_truth(sheet, known) + claim_and_truth(sheet, many)


def rows(folder: Path, names: Sequence[str]) -> Iterator[list[object]]:
    for name in names:
        path, draws = TASKS[name]
        sheet, test = (list(readers.read(folder / path / f"{p}.csv")) for p in ("train", "test"))
        figures = zip(*(draw(sheet, test, seed) for seed in range(draws)), strict=True)
        means = [f"{fmean(column):.1%}" for column in figures]
        yield [name, draws, *means[:3], " / ".join(means[3:6]), " / ".join(means[6:])]


if __name__ == "__main__":
    header = [
        "Task", "Draws", f"{MOST_LABELS} suggested labels", f"{MOST_LABELS} random",
        f"{RANDOM_LABELS} random", f"Expected / at least / real, {MOST_LABELS} suggested",
        f"The same, {RANDOM_LABELS} random",
    ]  # fmt: skip
    with workspace("tasks", "topics") as unpacked:
        print_table(header, rows(unpacked, sys.argv[1:] or list(TASKS)))
