"""How an explanation is printed."""

from __future__ import annotations

import math
from collections.abc import Sequence

import click
from attrs import asdict

from classifier import explanation, thresholds
from classifier.cli import output
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.evidence import Evidence, Origin, Step
from classifier.explanation import HasSpamScores
from classifier.printable import excerpt
from classifier.scores import finite


def show(model: Classifier, point: Classifiable, top: int) -> None:
    """Print the stretch that decided, the reasons, and their total."""
    found = explanation.explain(model, point, top)
    if found.stretch:
        start, text = found.stretch
        click.echo(f"  Decided by characters {start + 1} to {start + len(text)}: {excerpt(text)}")
    table(model, [*found.reasons, *filter(None, [found.total])])
    if isinstance(model, HasSpamScores):
        score, threshold = model.log_score(point), math.log(model.threshold)
        click.echo(
            f"  The text's SpamScore is {thresholds.format_beside(score, threshold)}, "
            f"{'above' if score > threshold else 'not above'} the threshold {model.threshold:.15g}."
        )


def fields(model: Classifier, point: Classifiable, top: int) -> dict[str, object]:
    """What `show` prints, as JSON holds it."""
    found = explanation.explain(model, point, top)
    listed: dict[str, object] = {"evidence": as_json(model, found.reasons)}
    if found.total:
        listed["total"] = {"label": found.total.label, "weight": found.total.weight}
    if found.stretch:
        listed["stretch"] = dict(zip(("start", "text"), found.stretch, strict=True))
    if isinstance(model, HasSpamScores):
        listed |= finite({"log_spam_score": model.log_score(point)})
    return listed


def table(model: Classifier, reasons: Sequence[Evidence | Step]) -> None:
    """Print a line for each reason."""
    if reasons:
        output.table((_cells(model, reason) for reason in reasons), left=5)
    else:
        click.echo("  nothing in it weighs either way")


def as_json(model: Classifier, reasons: Sequence[Evidence | Step]) -> list[dict[str, object]]:
    return [_fields(model, reason) for reason in reasons]


def _fields(model: Classifier, reason: Evidence | Step) -> dict[str, object]:
    if isinstance(reason, Step):
        return asdict(reason.split) | {"value": reason.value, "below": reason.below}
    score = _spam_score(model, reason)
    return asdict(reason) | ({"spam_score": score} if score else {})


def _cells(model: Classifier, reason: Evidence | Step) -> list[str]:
    if isinstance(reason, Step):
        test = f"{'<' if reason.below else '>='} {reason.split.threshold:.6g}"
        return ["", reason.split.feature, f"{reason.value:.6g}", test, ""]
    text, remark = " ".join(reason.text.split()), ""
    if reason.origin is Origin.HEADERS:
        remark = "in the headers"
    elif reason.origin is not Origin.CONTENT:
        text = f"({text})"
    elif score := _spam_score(model, reason):
        times = round(reason.weight / abs(math.log(score)))
        remark = f"SpamScore {thresholds.format_beside(math.log(score), 0)}"
        remark += f", {times} times" * (times > 1)
    return ["", reason.label, f"{reason.weight:6.2f}", text, remark]


def _spam_score(model: Classifier, word: Evidence) -> float | None:
    is_word = word.origin is Origin.CONTENT
    return model.spamminess(word.text) if is_word and isinstance(model, HasSpamScores) else None
