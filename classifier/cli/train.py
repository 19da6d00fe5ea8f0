"""`classifier train`."""

from collections.abc import Sequence

import click

from classifier.cli import options, output


@click.command("train")
@click.option("-m", "--model", "path", metavar="MODEL", required=True, help="The file to write.")
@options.training
@options.shuffle
@options.labelled_inputs
@options.scheduler
def command(
    inputs: options.Inputs,
    path: str,
    name: str | None,
    assignments: Sequence[str],
    shuffle: int | None,
    scheduler: str | None,
) -> None:
    """Train a model on labelled data, and save it.

    \b
    Example:
      classifier train sample:data/emails/train.csv -m spam.model
    """
    from classifier import bulk, files, registry
    from classifier.parallel import Workers

    set_to = (assignment.partition("=")[2] for assignment in assignments)
    files.check_place(path)
    files.check_apart(path, [*inputs.all_paths(), *set_to])
    files.check_holds_only_a_model(path)
    with Workers(scheduler) as workers:
        records = output.counted(inputs.records())
        model = bulk.train(
            name,
            records,
            assignments,
            workers,
            inputs.options.spam_label,
            shuffle=shuffle,
            note=output.note,
        )
    registry.save(model, path)
    output.note(f"Saved {path}")
