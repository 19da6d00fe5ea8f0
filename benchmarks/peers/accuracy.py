"""Every contender on every task: errors, ranking, calibration, time and memory."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np
from attrs import frozen
from sklearn.metrics import roc_auc_score

from benchmarks.measure import Run, print_table
from benchmarks.peers.contenders import ALL, NGRAM, UNCALIBRATED, Answer, Contender, run
from benchmarks.peers.tasks import Part, originals

BINS = 10


@frozen
class Result:
    training: Run
    scoring: Run
    answers: Sequence[Answer]

    @property
    def errors(self) -> int:
        return sum(spam != (score > 0) for spam, score in self.answers)

    @property
    def area_above_roc(self) -> float:
        return 1 - float(roc_auc_score(*zip(*self.answers, strict=True)))

    @property
    def calibration_error(self) -> float:
        """The mean gap between the chance of spam and its frequency, over equally wide bins."""
        spam, odds = np.array(self.answers).T
        chances = (1 + np.tanh(odds / 2)) / 2
        bins = np.minimum(chances * BINS, BINS - 1).astype(int)
        return float(np.abs(np.bincount(bins, chances - spam)).sum() / len(spam))


def contest(contender: Contender, train: Part, test: Part) -> Result:
    model = train.folder.with_name(f"{contender.name}.model")
    training = run(contender.train(train, model))
    scoring = run(contender.score(test, model))
    result = Result(training, scoring, contender.answers(test, scoring.output))
    if len(result.answers) != len(test.labels()):
        raise RuntimeError(f"{contender.name} did not answer once for each of {test.original}")
    if contender is NGRAM:
        evaluation = json.loads(run(NGRAM.evaluate(test, model)).output)
        if evaluation["total"] - evaluation["correct"] != result.errors:
            raise RuntimeError(f"`evaluate` and `classify` disagree on {test.original}")
    return result


def report(tasks: Path, names: Sequence[str]) -> None:
    results = {}
    for name in names:
        train, test = map(Part.of, originals(tasks, name))
        results[name] = [contest(contender, train, test) for contender in ALL]
    header = ["Task", *(contender.name for contender in ALL)]

    def rows(cell: Callable[[Result], object]) -> list[list[object]]:
        return [[f"`{name}`", *map(cell, each)] for name, each in results.items()]

    print("Errors\n")
    ratios = [us.errors / min(peer.errors for peer in peers) for us, *peers in results.values()]
    errors = [[*row, f"{r:.2f}"] for row, r in zip(rows(lambda r: r.errors), ratios, strict=True)]
    mean = ["Geometric mean", *[""] * len(ALL), f"{geometric_mean(ratios):.3f}"]
    print_table([*header, "ngram / best peer"], [*errors, mean])

    print("Area above the ROC curve\n")
    print_table(header, rows(lambda result: f"{result.area_above_roc:.4%}"))

    print("Expected calibration error\n")
    gaps = {
        contender.name: [each[column].calibration_error for each in results.values()]
        for column, contender in enumerate(ALL)
        if contender not in UNCALIBRATED
    }
    columns = [[f"{gap:.4f}" for gap in [*each, fmean(each)]] for each in gaps.values()]
    titles = [*(f"`{name}`" for name in names), "Mean"]
    print_table(["Task", *gaps], zip(titles, *columns, strict=True))

    print("Training\n")
    print_table(header, rows(lambda result: result.training))
    print("Classifying the test set\n")
    print_table(header, rows(lambda result: result.scoring))
