"""`classifier compare`."""

from collections.abc import Sequence

import click

from classifier.cli import options, output, report


@click.command("compare")
@click.option("--test", metavar="DATA", multiple=True, help="Test on this; else cross-validate.")
@click.option("-c", "--classifier", "names", metavar="NAME", multiple=True, help="[default: all]")
@options.labelled_inputs
@click.option("--seed", default=0, show_default=True, help="Deals the cross-validation's folds.")
@options.shuffle
@options.mistakes
@options.as_json
@options.plot
@options.scheduler
def command(
    inputs: options.Inputs,
    test: Sequence[str],
    names: Sequence[str],
    seed: int,
    shuffle: int | None,
    mistakes: bool,
    as_json: bool,
    plot: str | None,
    scheduler: str | None,
) -> None:
    """Rank the classifiers on your data, by errors and time.

    --mistakes lists those of the best one.

    \b
    Example:
      classifier compare sample:data/emails/train.csv --mistakes
    """
    from classifier import comparison, plots
    from classifier.parallel import Workers

    if plot:
        plots.file_format(plot)
    records = list(output.counted(inputs.records()))
    with Workers(scheduler) as workers:
        results = comparison.compare(
            records,
            inputs.of(test, like=next(iter(records), None)) if test else None,
            names,
            seed=seed,
            shuffle=shuffle,
            spam_label=inputs.options.spam_label,
            workers=workers,
            note=output.note,
        )
    if test:
        output.note_merged(results[0].evaluation.merged)
    listing = report.Listing(False, mistakes, as_json)
    for prediction in results[0].predictions:
        listing.add(prediction)
    if as_json:
        ranking = [result.summary() for result in results]
        ranking[0] |= listing.lists
        click.echo(output.json_line(ranking))
    else:
        listing.show()
        report.ranking(results, "the test data" if test else "cross-validation")
    if plot:
        plots.save({result.name: result.evaluation for result in results}, plot)
