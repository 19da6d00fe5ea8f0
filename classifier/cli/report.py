"""How predictions and evaluations are printed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from classifier.cli.output import aligned, percent, table
from classifier.core.email import Email
from classifier.printable import excerpt, visible

if TYPE_CHECKING:
    from classifier.bulk import Prediction
    from classifier.comparison import Result
    from classifier.evaluation import Evaluation

#: The source of an input that was typed on the command line.
TYPED = "--text"
# Characters in a line of the confusion table, past which it would wrap on most screens.
_MAX_WIDTH = 100
# Rows in the tables that then stand in for it, and characters of a label in them.
_MAX_ROWS, _MAX_LABEL = 10, 50


def prediction(answer: Prediction) -> str:
    """The label, and after a tab the file and line that the input came from."""
    source = answer.record.source
    return visible(answer.label) + ("" if source == TYPED else f"\t{visible(source)}")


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
            self.lists["each"].append(answer.fields())
        if "mistakes" in self.lists and answer.is_wrong:
            point = answer.record.point()
            text = excerpt(point.content) if isinstance(point, Email) else ""
            self.lists["mistakes"].append(
                answer.fields() | {"truth": answer.record.label, "text": text}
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
    """Print the totals, then the confusion table, or where that is too wide, the worst of it."""
    commonest, baseline = result.baseline()
    rows: list[list[object]] = [
        ["Correct", f"{result.correct} of {result.total} ({percent(result.accuracy)})"],
        ["Incorrect", result.errors],
        ["Baseline", f"{percent(baseline)}, by always guessing {commonest}"],
        ["Macro F1", percent(result.macro_f1)],
    ]
    if len(result.labels) == 2:
        why = "the model gives no scores" if len(result.scores[0]) < 2 else "one label only"
        rows.append(
            ["AUC", f"does not apply: {why}" if result.auc is None else f"{result.auc:.5f}"]
        )
    table(rows, left=2)
    click.echo()
    header = ["true \\ predicted", *result.labels, "precision", "recall", "F1"]
    if len("  ".join(header)) <= _MAX_WIDTH:
        body = [
            [true, *row.values(), *_rates(result, true)] for true, row in result.confusion.items()
        ]
        lines = list(aligned([header, *body]))
        if len(lines[0]) <= _MAX_WIDTH:
            click.echo("\n".join(lines))
            return
    _worst_labels(result)
    _confused_pairs(result)


def _rates(result: Evaluation, label: str) -> list[str]:
    return [percent(rate(label)) for rate in (result.precision, result.recall, result.f1)]


def _worst_labels(result: Evaluation) -> None:
    labels = [label for label, _ in result.worst_labels()]
    rows = [
        [excerpt(label, _MAX_LABEL), result.support[label], *_rates(result, label)]
        for label in labels[:_MAX_ROWS]
    ]
    title = f"worst labels ({len(rows)} of {len(labels)})"
    table([[title, "inputs", "precision", "recall", "F1"], *rows])


def _confused_pairs(result: Evaluation) -> None:
    pairs = result.confused_pairs()
    rows = [
        [excerpt(true, _MAX_LABEL), excerpt(guess, _MAX_LABEL), count]
        for true, guess, count in pairs[:_MAX_ROWS]
    ]
    if rows:
        click.echo()
        title = f"most confused ({len(rows)} of {len(pairs)} pairs)"
        table([[title, "taken for", "times"], *rows], left=2)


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
