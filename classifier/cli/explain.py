"""`classifier explain`."""

import click

from classifier.cli import options, output, report
from classifier.core.evidence import strongest
from classifier.errors import IllegalArgumentException


@click.command("explain")
@options.model
@options.plugin
@options.unlabelled_inputs
@click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="For each label."
)
@options.as_json
def command(
    inputs: options.Inputs,
    model_path: str | None,
    store: str | None,
    name: str | None,
    top: int,
    as_json: bool,
) -> None:
    """Show why a model answers as it does.

    For a tree that is the path taken; for the others, the text that weighed most each way, in log
    odds that add up to the total. With no input it shows the model's most telling words.

    \b
    Example:
      classifier explain -m sample:data/demo/ngram.model --text "Claim your free prize now"
    """
    from classifier import bulk
    from classifier.cli import reasons

    model = options.load_model(model_path, store, name)
    if not inputs:
        telling = model.most_telling()
        if telling is None:
            raise IllegalArgumentException(
                "this model lists no telling words; give DATA or --text, or for a tree try draw"
            )
        heaviest = strongest(telling, top)
        if as_json:
            click.echo(output.json_line({"evidence": reasons.as_json(model, heaviest)}))
        else:
            reasons.table(model, heaviest)
        return
    for answer in bulk.predict(model, inputs.records()):
        point = answer.record.point()
        if as_json:
            click.echo(output.json_line(report.fields(answer) | reasons.fields(model, point, top)))
        else:
            click.echo(report.prediction(answer))
            reasons.show(model, point, top)
