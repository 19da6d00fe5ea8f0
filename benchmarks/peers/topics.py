"""Many labels: errors and time on the banking tasks, and what 500 labels cost."""

import json
import sys
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Command, measure, medians, print_table
from benchmarks.peers.tasks import originals, read_table, write_table

NAMES = ("banking", "banking-10")
PEER = "Char SVM"
ROUNDS = 3
MANY_LABELS = 500


def report(folder: Path) -> None:
    print("Training and testing, in one process\n")
    header = ["Task", "ngram's errors", f"{PEER}'s errors", "ngram", PEER, "Times as fast"]
    print_table(header, (_race(folder / "topics", name) for name in NAMES))
    _many_labels(folder)


def _race(topics: Path, name: str) -> list[object]:
    train, test = originals(topics, name)
    ours: Command = [CLASSIFIER, "evaluate", test, "--train", train, "--json"]
    theirs: Command = [
        sys.executable,
        "-m",
        "benchmarks.peers.libraries",
        PEER,
        "test",
        train,
        test,
    ]
    us, them = medians(
        [(measure(ours, repeat=1), measure(theirs, repeat=1)) for _ in range(ROUNDS)]
    )
    result = json.loads(us.output)
    errors = result["total"] - result["correct"]
    return [f"`{name}`", errors, int(them.output), us, them, f"{them.seconds / us.seconds:.2f}"]


def _many_labels(folder: Path) -> None:
    """Text messages under arbitrary labels: the dearest case, as no label's texts are alike."""
    texts = [text for _, text in read_table(originals(folder / "tasks", "sms")[1])]
    table, model = folder / "many.csv", folder / "many.model"
    write_table(table, ((f"topic {i % MANY_LABELS}", text) for i, text in enumerate(texts)))
    training = measure([CLASSIFIER, "train", table, "-m", model], repeat=1)
    one_text = measure([CLASSIFIER, "classify", "-m", model, "--text", "hi"])
    size = f"{model.stat().st_size / 1e6:.1f} MB"
    print(f"{MANY_LABELS} labels on {len(texts):,} short texts\n")
    print_table(["Training", "Model file", "Classifying one text"], [[training, size, one_text]])
