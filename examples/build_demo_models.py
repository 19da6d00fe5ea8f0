"""Build a model in data/demo from public corpora, which data/README.md names.

    python examples/build_demo_models.py ngram|ratio DATA...

Each DATA is a table, or a folder with mail in `ham/` and `spam/`.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import demo_ratio

from classifier import Classifiable, Email, readers, registry
from classifier.text import as_email
from models import NgramClassifier

DEMO = Path(__file__).parent.parent / "data" / "demo"


def build_ngram(data: Sequence[Classifiable], labels: Sequence[str]) -> NgramClassifier:
    """People try the demo on one typed line, so it also learns each mail's subject on its own."""
    examples = list(zip(map(as_email, data), labels, strict=True))
    examples += [(Email(e.content.split("\n")[1]), label) for e, label in examples if e.headers]
    return NgramClassifier(*zip(*examples, strict=True))


def main(name: str, *paths: str) -> None:
    data: list[Classifiable] = []
    labels: list[str] = []
    for path in paths:
        its_data, its_labels = readers.load(path)
        data += its_data
        labels += its_labels
    model = build_ngram(data, labels) if name == "ngram" else demo_ratio.build(data, labels)
    registry.save(model, DEMO / f"{name}.model")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("ngram", "ratio"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
