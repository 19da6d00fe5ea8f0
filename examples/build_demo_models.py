"""Build the models in data/demo from the SpamAssassin public corpus.

    python examples/build_demo_models.py FOLDER...

Each folder holds mail in `ham/` and `spam/`.
"""

import sys
from pathlib import Path

import demo_ratio

from classifier import Classifiable, Email, readers, registry
from classifier.text import as_email
from models import NgramClassifier

DEMO = Path(__file__).parent.parent / "data" / "demo"


def main(folders: list[str]) -> None:
    data: list[Classifiable] = []
    labels: list[str] = []
    for folder in folders:
        its_data, its_labels = readers.load(folder)
        data += its_data
        labels += its_labels
    # People try the demo on one typed line, so it also learns each subject as a text of its own.
    subjects = [Email(as_email(mail).content.split("\n")[1]) for mail in data]
    registry.save(NgramClassifier([*data, *subjects], labels * 2), DEMO / "ngram.model")
    registry.save(demo_ratio.build(data, labels), DEMO / "ratio.model")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
