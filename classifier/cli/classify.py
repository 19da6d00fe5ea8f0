"""`classifier classify`."""

import sys
from collections.abc import Iterable
from functools import partial

import click
from attrs import evolve

from classifier.cli import options, output, report
from classifier.core.base import Classifier
from classifier.readers import Record


@click.command("classify")
@options.model
@options.plugin
@options.unlabelled_inputs
@options.threshold
@options.as_json
@click.option(
    "-o",
    "--output",
    "path",
    metavar="FILE",
    help="Write the rows with their answers: .csv, .tsv, .xlsx, .jsonl or .parquet.",
)
@options.scheduler
def command(
    inputs: options.Inputs,
    model_path: str | None,
    store: str | None,
    name: str | None,
    threshold: float | None,
    as_json: bool,
    path: str | None,
    scheduler: str | None,
) -> None:
    """Print a label for each input, or write it beside each row.

    Each line holds the label, a tab, and where the input came from. With no DATA and no --text,
    it reads standard input, and answers JSON Lines or --lines as they come.

    \b
    Examples:
      classifier classify -m sample:data/demo/ngram.model --text "Claim your free prize now"
      classifier classify -m sample:data/demo/ngram.model sample:data/emails/test.csv -o out.xlsx
    """
    from classifier import bulk
    from classifier.parallel import Workers

    inputs = inputs or evolve(inputs, paths=["-"])
    if path is not None:
        from classifier import writers

        if as_json:
            raise click.UsageError("Give either --json, or -o with a name that ends in .jsonl.")
        writers.check(path, [*inputs.all_paths(), *filter(None, [model_path])])
    model = options.load_model(model_path, store, name)
    with Workers(scheduler) as workers:
        spam = inputs.options.spam_label
        predict = partial(
            bulk.predict, model, workers=workers, threshold=threshold, spam_label=spam
        )
        if path is not None:
            answers = predict(inputs.records(model))
            rows = ((each.record, writers.answer(each.label, each.probability)) for each in answers)
            count = writers.write(path, writers.ANSWER, rows, output.note)
            output.note(f"Wrote {count} {'row' if count == 1 else 'rows'} to {path}")
            return
        as_line = (lambda each: output.json_line(each.fields())) if as_json else report.prediction
        for records in _bursts(inputs, model):
            sys.stdout.writelines(f"{as_line(answer)}\n" for answer in predict(records))
            sys.stdout.flush()


def _bursts(inputs: options.Inputs, model: Classifier) -> Iterable[Iterable[Record]]:
    """The records, in runs that are each answered before the next is waited for."""
    if list(inputs.paths) != ["-"] or inputs.texts:
        return [inputs.records(model)]
    from classifier.readers import pipe

    return pipe.bursts(sys.stdin.buffer, inputs.options.for_model(model))
