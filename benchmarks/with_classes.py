"""A script that calls our classes.

python -m benchmarks.with_classes evaluate NAME TRAIN TEST    prints the accuracy
python -m benchmarks.with_classes classify MODEL TEXT         prints a label
python -m benchmarks.with_classes generate SAMPLE WORDS       prints text
"""

import sys
from pathlib import Path

from classifier import Email, readers, registry, settings


def evaluate(name: str, train: str, test: str) -> object:
    model = settings.configure(registry.get(name))(*readers.load(train))
    return model.calculateAccuracy(*readers.load(test))


def classify(model: str, text: str) -> object:
    return registry.load(model).classify(Email(text))


def generate(sample: str, words: str) -> object:
    from classifier.generator import TextGenerator

    return TextGenerator(Path(sample).read_text(encoding="utf-8")).generate(length=int(words))


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
