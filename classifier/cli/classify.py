"""`classifier classify`."""

import sys

import click
from attrs import evolve

from classifier.cli import options, report


@click.command("classify")
@options.model
@options.unlabelled_inputs
@options.threshold
@options.as_json
@options.scheduler
def command(
    inputs: options.Inputs,
    model_path: str | None,
    store: str | None,
    threshold: float | None,
    as_json: bool,
    scheduler: str | None,
) -> None:
    """Print a label for each input.

    Each line holds the label, a tab, and where the input came from. With no DATA and no --text,
    it reads standard input.

    \b
    Example:
      classifier classify -m sample:data/demo/ngram.model --text "Claim your free prize now"
    """
    from classifier import bulk
    from classifier.parallel import Workers

    model = options.load_model(model_path, store)
    records = (inputs or evolve(inputs, paths=["-"])).records()
    with Workers(scheduler) as workers:
        predictions = bulk.predict(model, records, workers, threshold, inputs.options.spam_label)
        lines = map(report.json_prediction if as_json else report.prediction, predictions)
        sys.stdout.writelines(f"{line}\n" for line in lines)
