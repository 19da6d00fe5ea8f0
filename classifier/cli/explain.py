"""`classifier explain`."""

from collections.abc import Sequence

import click
from attrs import asdict

from classifier.cli import options, output, report
from classifier.core.evidence import Evidence, Step, strongest
from classifier.errors import IllegalArgumentException


@click.command("explain")
@options.model
@options.unlabelled_inputs
@click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="For each label."
)
@options.as_json
def command(
    inputs: options.Inputs, model_path: str | None, store: str | None, top: int, as_json: bool
) -> None:
    """Show why a model answers as it does.

    For a tree that is the path taken; for the others, the text that weighed most each way, in log
    odds. With no input it shows the model's most telling words.

    \b
    Example:
      classifier explain -m sample:data/demo/ngram.model --text "Claim your free prize now"
    """
    from classifier import bulk

    model = options.load_model(model_path, store)
    if not inputs:
        telling = model.most_telling()
        if telling is None:
            raise IllegalArgumentException(
                "this model lists no telling words; give DATA or --text, or for a tree try draw"
            )
        _show(strongest(telling, top), {}, as_json)
        return
    for answer in bulk.predict(model, inputs.records()):
        reasons = model.explain(answer.record.point())
        if reasons is None:
            raise IllegalArgumentException("this classifier does not explain its answers")
        if not as_json:
            click.echo(report.prediction(answer))
        _show(strongest(reasons, top), report.fields(answer), as_json)


def _show(reasons: Sequence[Evidence | Step], about: dict[str, object], as_json: bool) -> None:
    if as_json:
        click.echo(output.json_line(about | {"evidence": list(map(_fields, reasons))}))
    elif reasons:
        output.table(map(_cells, reasons), left=4)
    else:
        click.echo("  nothing in it weighs either way")


def _fields(reason: Evidence | Step) -> dict[str, object]:
    if isinstance(reason, Step):
        return asdict(reason.split) | {"value": reason.value, "below": reason.below}
    return asdict(reason)


def _cells(reason: Evidence | Step) -> list[str]:
    if isinstance(reason, Step):
        test = f"{'<' if reason.below else '>='} {reason.split.threshold:.6g}"
        return ["", reason.split.feature, f"{reason.value:.6g}", test]
    return ["", reason.label, f"{reason.weight:6.2f}", " ".join(reason.text.split())]
