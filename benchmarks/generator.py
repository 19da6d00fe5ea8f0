"""The text generator beside markovify: `python -m benchmarks.generator`."""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Run, measure, print_table, workspace
from classifier import Email, readers

WORDS = 10_000

# markovify at its fastest and leanest: it neither keeps the sample nor tests for copying.
_MARKOVIFY = """
import sys, markovify
text = open(sys.argv[1], encoding="utf-8").read()
model = markovify.Text(text, int(sys.argv[2]), retain_original=False, well_formed=False)
words = []
while len(words) < int(sys.argv[3]):
    words += model.make_sentence(test_output=False).split()
print(*words)
"""


def write_sample(folder: Path, size: int) -> Path:
    """A file of `size` bytes of real prose, in a workspace that holds "tasks".

    It is the distinct sentences of the Enron and SpamAssassin mails, shuffled.
    """
    sentences: dict[str, None] = {}
    tables = sorted((folder / "tasks").glob("enron*/*.csv"))
    for path in [*tables, *sorted((folder / "tasks" / "spamassassin").iterdir())]:
        for point in readers.load(path)[0]:
            assert isinstance(point, Email)
            for sentence in re.split(r"\s*[.!?]\s+", " ".join(point.content.split())):
                sentences[f"{sentence[:1].upper()}{sentence[1:]}."] = None
    shuffled = random.Random(0).sample(list(sentences), len(sentences))
    data = " ".join(shuffled).encode("ascii", "ignore")
    if len(data) < size:
        raise ValueError(f"the corpora hold only {len(data):,} bytes of prose")
    sample = folder / f"sample-{size}.txt"
    sample.write_bytes(data[:size])
    return sample


def ours(sample: Path, k: int = 2, style: str = "word") -> Run:
    """Build from the sample and write WORDS tokens, as a whole process."""
    options = ["-k", str(k), "--style", style, "--length", str(WORDS), "--seed", "1"]
    return measure([CLASSIFIER, "generate", sample, *options])


def markovify(sample: Path, k: int = 2) -> Run:
    """The same job for the peer."""
    return measure([sys.executable, "-c", _MARKOVIFY, sample, str(k), str(WORDS)])


def beside_markovify(samples: dict[str, Path]) -> Iterator[list[object]]:
    """A row for each sample: ours, the peer's, and how many times faster and smaller we are."""
    for name, sample in samples.items():
        we, they = ours(sample), markovify(sample)
        ratios = they.seconds / we.seconds, they.megabytes / we.megabytes
        yield [name, we, they, *(f"{ratio:.1f}" for ratio in ratios)]


def by_k(sample: Path) -> Iterator[list[object]]:
    """A row for each k, with both styles."""
    for k in (1, 2, 10, 1000):
        yield [k, ours(sample, k), ours(sample, k, "letter")]


def main() -> None:
    with workspace("tasks", "samples") as folder:
        large = write_sample(folder, 10_000_000)
        samples = {
            "Hamlet, 0.16 MB": folder / "samples" / "texts" / "hamlet.txt",
            "Mail, 1 MB": write_sample(folder, 1_000_000),
            "Mail, 10 MB": large,
        }
        header = ["Sample", "classifier", "markovify", "Times faster", "Times smaller"]
        print_table(header, beside_markovify(samples))
        print_table(["k, on 10 MB", "Words", "Letters"], by_k(large))


if __name__ == "__main__":
    main()
