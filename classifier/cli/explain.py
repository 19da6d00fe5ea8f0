"""`classifier explain`."""

from collections.abc import Iterator
from itertools import chain

import click
from attrs import evolve

from classifier.cli import options, output, report
from classifier.core.evidence import strongest
from classifier.errors import IllegalArgumentException
from classifier.readers import Record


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
    odds that add up to the total. With no input it shows the model's most telling words. With
    --store, a mail on standard input or in DATA gets the verdict that 'filter' would give it.

    \b
    Example:
      classifier explain -m sample:data/demo/ngram.model --text "Claim your free prize now"
      classifier explain --store ~/mail-store < mail.eml
    """
    from classifier import bulk
    from classifier.cli import reasons

    if store and not model_path and (first := next(records := _mails(inputs), None)):
        from classifier.cli import verdicts

        verdicts.explain(store, chain([first], records), top, as_json)
        return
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
    for answer in bulk.predict(model, inputs.records(model)):
        point = answer.record.point()
        if as_json:
            click.echo(output.json_line(answer.fields() | reasons.fields(model, point, top)))
        else:
            click.echo(report.prediction(answer))
            reasons.show(model, point, top)


def _mails(inputs: options.Inputs) -> Iterator[Record]:
    """What was named, or else the mail on standard input, if there is one."""
    from classifier.cli import mailcommand

    if inputs:
        yield from evolve(inputs, options=evolve(inputs.options, expects_mail=True)).records()
    elif raw := mailcommand.piped_mail():
        yield Record(report.TYPED, None, raw)
