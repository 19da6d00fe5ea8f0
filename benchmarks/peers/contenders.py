"""Each contender as two commands, one that trains and one that scores."""

import json
import math
import shlex
import sys
from pathlib import Path
from typing import Protocol

from attrs import frozen

from benchmarks.measure import CLASSIFIER, Command, Run, measure
from benchmarks.peers.tasks import LABELS, Part

# Whether a mail is spam, and a score that is above zero where the contender says so.
Answer = tuple[bool, float]


class Contender(Protocol):
    @property
    def name(self) -> str: ...

    def train(self, data: Part, model: Path) -> Command: ...

    def score(self, data: Part, model: Path) -> Command: ...

    def answers(self, data: Part, output: str) -> list[Answer]:
        """The answers in what the `score` command printed."""


class Ngram:
    name = "ngram"

    def train(self, data: Part, model: Path) -> Command:
        return [CLASSIFIER, "train", data.original, "-m", model]

    def score(self, data: Part, model: Path) -> Command:
        return [CLASSIFIER, "classify", data.original, "-m", model, "--json"]

    def evaluate(self, data: Part, model: Path) -> Command:
        return [CLASSIFIER, "evaluate", data.original, "-m", model, "--json"]

    def answers(self, data: Part, output: str) -> list[Answer]:
        scores = (json.loads(line)["scores"] for line in output.splitlines())
        pairs = zip(data.labels(), scores, strict=True)
        return [(label == "spam", each["spam"] - each["ham"]) for label, each in pairs]


class Bogofilter:
    name = "bogofilter"

    def train(self, data: Part, model: Path) -> Command:
        steps: list[Command] = [
            ["rm", "-rf", model],
            ["mkdir", model],
            ["bogofilter", "-C", "-d", model, "-n", "-B", data.folder / "ham"],
            ["bogofilter", "-C", "-d", model, "-s", "-B", data.folder / "spam"],
        ]
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        return ["sh", "-c", script]

    def score(self, data: Part, model: Path) -> Command:
        folders = (data.folder / label for label in LABELS)
        return ["bogofilter", "-C", "-d", model, "-TT", "-B", *folders]

    def answers(self, data: Part, output: str) -> list[Answer]:
        lines = (line.rsplit(" ", 1) for line in output.splitlines())
        return [(Path(path).parent.name == "spam", _odds(float(p))) for path, p in lines]


@frozen
class Library:
    name: str

    def train(self, data: Part, model: Path) -> Command:
        return self._command("train", data, model)

    def score(self, data: Part, model: Path) -> Command:
        return self._command("score", data, model)

    def answers(self, data: Part, output: str) -> list[Answer]:
        lines = (line.split() for line in output.splitlines())
        return [(label == "spam", float(score)) for label, score in lines]

    def _command(self, action: str, data: Part, model: Path) -> Command:
        program = "benchmarks.peers.libraries"
        return [sys.executable, "-m", program, self.name, action, data.table, model]


def run(command: Command) -> Run:
    """Measure one run of a contender's command."""
    # bogofilter's exit status is the last mail's verdict.
    return measure(command, repeat=1, statuses=(0, 1, 2) if command[0] == "bogofilter" else (0,))


def _odds(chance: float) -> float:
    """The log odds, kept finite by less than bogofilter's last printed digit."""
    return math.log((chance + 1e-17) / (1 - chance + 1e-17))


NGRAM, BOGOFILTER, FASTTEXT = Ngram(), Bogofilter(), Library("fastText")
# These give a margin, which is no probability.
UNCALIBRATED = (Library("Word SVM"), Library("Char SVM"))
ALL: tuple[Contender, ...] = (NGRAM, BOGOFILTER, Library("Naive Bayes"), *UNCALIBRATED, FASTTEXT)
