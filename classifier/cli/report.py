"""How predictions and evaluations are printed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from classifier.cli.output import finite, json_line, percent, table
from classifier.core.email import Email
from classifier.printable import excerpt, visible

if TYPE_CHECKING:
    from classifier.bulk import Prediction
    from classifier.comparison import Result
    from classifier.evaluation import Evaluation

#: The source of an input that was typed on the command line.
TYPED = "--text"


def prediction(answer: Prediction) -> str:
    """The label, and after a tab the file and line that the input came from."""
    source = answer.record.source
    return visible(answer.label) + ("" if source == TYPED else f"\t{visible(source)}")


def json_prediction(answer: Prediction) -> str:
    return json_line(fields(answer))


class Listing:
    """What --each and --mistakes ask for, gathered as the predictions pass."""

    def __init__(self, each: bool, mistakes: bool, as_json: bool) -> None:
        self._prints_each = each and not as_json
        wanted = {"each": each and as_json, "mistakes": mistakes}
        self.lists: dict[str, list[dict[str, object]]] = {key: [] for key in wanted if wanted[key]}

    def add(self, answer: Prediction) -> Prediction:
        if self._prints_each:
            print(prediction(answer))
        if "each" in self.lists:
            self.lists["each"].append(fields(answer))
        if "mistakes" in self.lists and answer.is_wrong:
            point = answer.record.point()
            text = excerpt(point.content) if isinstance(point, Email) else ""
            self.lists["mistakes"].append(
                fields(answer) | {"truth": answer.record.label, "text": text}
            )
        return answer

    def show(self) -> None:
        """Print the mistakes, and a blank line after whatever was listed."""
        mistakes = self.lists.get("mistakes", [])
        if mistakes:
            rows = [
                [each[key] for key in ("source", "truth", "label", "text")] for each in mistakes
            ]
            table([["mistake", "true", "predicted", ""], *rows], left=4)
        if mistakes or self._prints_each:
            click.echo()


def evaluation(result: Evaluation) -> None:
    """Print the counts, then the confusion table with each label's recall and precision."""
    commonest, baseline = result.baseline()
    rows: list[list[object]] = [
        ["Correct", f"{result.correct} of {result.total} ({percent(result.accuracy)})"],
        ["Incorrect", result.errors],
        ["Baseline", f"{percent(baseline)}, by always guessing {commonest}"],
    ]
    if len(result.labels) == 2:
        why = "the model gives no scores" if len(result.scores[0]) < 2 else "one label only"
        rows.append(
            ["AUC", f"does not apply: {why}" if result.auc is None else f"{result.auc:.5f}"]
        )
    table(rows, left=2)
    click.echo()
    table(
        [["true \\ predicted", *result.labels, "precision", "recall"]]
        + [
            [label, *row.values(), percent(result.precision(label)), percent(result.recall(label))]
            for label, row in result.confusion.items()
        ]
    )


def ranking(results: Sequence[Result], method: str) -> None:
    """Print one row a classifier."""
    rows: list[list[object]] = [["classifier", "errors", "accuracy", "AUC", "seconds"]]
    for result in results:
        found = result.evaluation
        auc = "-" if found.auc is None else f"{found.auc:.5f}"
        rows.append(
            [result.name, found.errors, percent(found.accuracy), auc, f"{result.seconds:.2f}"]
        )
    table(rows)
    commonest, baseline = found.baseline()
    click.echo(
        f"\n{found.total} inputs, by {method}. "
        f"Always guessing {visible(commonest)} scores {percent(baseline)}."
    )


def fields(answer: Prediction) -> dict[str, object]:
    return {"source": answer.record.source, "label": answer.label, "scores": finite(answer.scores)}
