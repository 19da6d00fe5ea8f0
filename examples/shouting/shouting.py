"""A whole plugin: it tells labels apart by how much of a text is in capitals."""

from collections.abc import Sequence
from statistics import mean
from typing import Self, TextIO

from classifier import Classifiable, modelfile
from classifier.text import TextClassifier, as_email
from classifier.validation import check_training


def capitals(point: Classifiable) -> float:
    text = as_email(point).content
    return sum(map(str.isupper, text)) / max(len(text), 1)


class Shouting(TextClassifier):
    """Picks the label whose texts have the nearest share of capital letters."""

    def __init__(
        self, data: Sequence[Classifiable], results: Sequence[str], sharpness: float = 10.0
    ) -> None:
        labels = check_training(data, results, self.accepts)
        examples = list(zip(data, results, strict=True))
        self.sharpness = sharpness
        self.usual = {
            label: mean(capitals(point) for point, result in examples if result == label)
            for label in labels
        }

    def scores(self, input: Classifiable) -> dict[str, float]:
        share = capitals(input)
        return {label: -self.sharpness * abs(share - usual) for label, usual in self.usual.items()}

    def save(self, stream: TextIO) -> None:
        modelfile.write(stream, "shouting", 1, {"sharpness": self.sharpness, "usual": self.usual})

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        model = cls.__new__(cls)
        with modelfile.reading(stream, "shouting", 1) as state:
            model.sharpness, model.usual = state["sharpness"], state["usual"]
        return model
