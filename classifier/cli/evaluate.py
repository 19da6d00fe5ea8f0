"""`classifier evaluate`."""

from collections.abc import Sequence

import click

from classifier.cli import options, output, report


@click.command("evaluate")
@options.model
@click.option("--train", metavar="DATA", multiple=True, help="Train on this first; repeatable.")
@options.training
@options.shuffle
@options.labelled_inputs
@options.threshold
@click.option("--each", is_flag=True, help="First print every input's predicted label.")
@options.mistakes
@options.as_json
@options.plot
@options.scheduler
def command(
    inputs: options.Inputs,
    model_path: str | None,
    store: str | None,
    train: Sequence[str],
    name: str | None,
    assignments: Sequence[str],
    shuffle: int | None,
    threshold: float | None,
    each: bool,
    mistakes: bool,
    as_json: bool,
    plot: str | None,
    scheduler: str | None,
) -> None:
    """Measure a model on labelled data.

    \b
    Examples:
      classifier evaluate sample:data/emails/test.csv -m sample:trees/emails.txt
      classifier evaluate sample:data/emails/test.csv --train sample:data/emails/train.csv -c bayes
    """
    from classifier import bulk, plots
    from classifier.evaluation import Evaluation
    from classifier.parallel import Workers

    if bool(train) == bool(model_path or store) or (
        not train and (assignments or shuffle is not None)
    ):
        raise click.UsageError(
            "Give either -m MODEL, or --train DATA with any --set and --shuffle."
        )
    if plot:
        plots.file_format(plot)
    inputs.records()  # Refuses at once if there is no DATA, rather than after training.
    spam_label = inputs.options.spam_label
    listing = report.Listing(each, mistakes, as_json)
    with Workers(scheduler) as workers:
        if train:
            model = bulk.train(
                name,
                output.counted(inputs.of(train)),
                assignments,
                workers,
                spam_label,
                shuffle=shuffle,
                note=output.note,
            )
        else:
            model = options.load_model(model_path, store, name)
        predictions = bulk.predict(model, inputs.records(model), workers, threshold, spam_label)
        evaluation = Evaluation.of(map(listing.add, predictions))
    output.note_merged(evaluation.merged)
    if as_json:
        click.echo(output.json_line(evaluation.summary() | listing.lists))
    else:
        listing.show()
        report.evaluation(evaluation)
    if plot:
        plots.save({name or type(model).__name__: evaluation}, plot)
