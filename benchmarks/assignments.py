"""The tree's menu beside the Java original's figures, and the word filters beside scikit-learn."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Run, measure, print_table, workspace
from benchmarks.tables import enlarged

REPEAT = 7


def tree(course: Path) -> Iterator[list[object]]:
    test = course / "data/emails/test.csv"

    def score(path: Path, repeat: int) -> Run:
        answers = f"2\n{course}/trees/large.txt\n2\n4\n".encode()
        return measure([CLASSIFIER, "menu", "--test", path], answers, repeat)

    def train(path: Path, repeat: int) -> Run:
        return measure([CLASSIFIER, "menu", "--train", path], b"1\n4\n", repeat)

    for job, run in [("load `large.txt` and score", score), ("train", train)]:
        sizes = {1: REPEAT, 10: 3, 100: 1}
        yield [job, *(run(enlarged(test, n, fresh=True), repeat) for n, repeat in sizes.items())]


def word_filters(task: Path) -> Iterator[list[object]]:
    for times in (1, 10):
        train, test = (enlarged(task / f"{part}.csv", times) for part in ("train", "test"))
        peer = measure([sys.executable, "-m", "benchmarks.with_sklearn", "bayes", train, test])
        for name in ("bayes", "ratio"):
            ours = measure([CLASSIFIER, "evaluate", test, "--train", train, "-c", name])
            yield [f"`{name}`, {times} × enron1", ours, peer, f"{peer.seconds / ours.seconds:.1f}"]


def commands(task: Path) -> Iterator[list[object]]:
    yield ["`classifier --help`", measure([CLASSIFIER, "--help"], repeat=REPEAT)]
    model, million = task / "bayes.model", enlarged(task / "test.csv", 257)
    measure([CLASSIFIER, "train", task / "train.csv", "-c", "bayes", "-m", model], repeat=1)
    job = f"`classify` with `bayes`, a million rows ({million.stat().st_size / 2**20:.0f} MB)"
    yield [job, measure([CLASSIFIER, "classify", million, "-m", model], repeat=1)]


def main() -> None:
    with workspace("course", "tasks") as folder:
        print_table(["Menu", "5,373 rows", "10 ×", "100 ×"], tree(folder / "course"))
        header = ["Train and evaluate", "Ours", "scikit-learn", "Times as fast"]
        print_table(header, word_filters(folder / "tasks/enron1"))
        print_table(["Command", "Ours"], commands(folder / "tasks/sms"))


if __name__ == "__main__":
    main()
