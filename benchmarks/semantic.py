"""`semantic` beside `ngram`, and beside the same encoder under a logistic regression.

    python -m benchmarks.semantic [topics] [spam] [--peer-python PYTHON]

The peer needs sentence-transformers and PyTorch, which may be in another environment.
"""

import argparse
import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Command, Run, measure, medians, print_table, workspace
from benchmarks.peers.tasks import NAMES, originals, read_table

PEER = Path(__file__).with_name("with_sentence_transformers.py")


def topics(peer_python: str) -> Iterator[list[object]]:
    with workspace("topics") as folder:
        for task in "banking-10", "banking":
            train, test = originals(folder / "topics", task)
            truth, model, theirs = [row[0] for row in read_table(test)], folder / "a", folder / "b"
            trainings = [
                measure([CLASSIFIER, "train", train, "-c", "semantic", "-m", model], repeat=1),
                measure([peer_python, PEER, "train", train, theirs], repeat=1),
            ]
            ours: Command = [CLASSIFIER, "classify", test, "-m", model]
            peer: Command = [peer_python, PEER, "classify", test, theirs]
            runs = medians([(measure(ours, repeat=1), measure(peer, repeat=1)) for _ in range(3)])
            names = "`semantic`", "sentence-transformers"
            for name, training, run in zip(names, trainings, runs, strict=True):
                speed = f"{runs[1].seconds / run.seconds:.1f}×"
                yield [task, name, _errors(run, truth), training, run, speed]


def spam() -> Iterator[list[object]]:
    ratios = []
    with workspace("tasks") as folder:
        for task in NAMES:
            train, test = originals(folder / "tasks", task)
            command: Command = [CLASSIFIER, "evaluate", test, "--train", train, "--json"]
            runs = (measure([*command, "-c", name], repeat=1) for name in ("ngram", "semantic"))
            found = [json.loads(run.output) for run in runs]
            plain, semantic = (each["total"] - each["correct"] for each in found)
            ratios.append(semantic / plain)
            yield [task, plain, semantic, f"{ratios[-1]:.2f}"]
    yield ["Mean", "", "", f"{statistics.mean(ratios):.2f}"]


def _errors(run: Run, truth: list[str]) -> int:
    answers = (line.partition("\t")[0] for line in run.output.splitlines())
    return sum(answer != label for answer, label in zip(answers, truth, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["topics", "spam"])
    parser.add_argument("--peer-python", default=sys.executable)
    given = parser.parse_args()
    if "topics" in given.parts:
        header = ["Task", "Classifier", "Errors", "Training", "Classifying", "Speed"]
        print_table(header, topics(given.peer_python))
    if "spam" in given.parts:
        print_table(["Task", "`ngram`", "`semantic`", "Ratio"], spam())


if __name__ == "__main__":
    main()
