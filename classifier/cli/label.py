"""`classifier label`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from classifier.cli import options, output
from classifier.readers import Options, Record

if TYPE_CHECKING:
    from classifier.labelling import Labelling


@click.command("label")
@click.argument("source", metavar="SHEET")
@click.option(
    "-o", "--output", "path", metavar="FILE", required=True,
    help="A .csv, .tsv, .xlsx, .jsonl or .parquet file to write.",
)  # fmt: skip
@options.training
@click.option(
    "--suggest", metavar="N", type=click.IntRange(0), default=20, show_default=True,
    help="How many rows to suggest for labelling next.",
)  # fmt: skip
@options.reading
def command(
    source: str,
    path: str,
    name: str | None,
    assignments: Sequence[str],
    suggest: int,
    reading: Options,
) -> None:
    """Finish a partly labelled sheet, and say what to label next.

    It writes every row as it was, with the columns predicted, probability and next_step.
    Label the rows that next_step marks, in your own column of labels, and run it on that file.

    \b
    Example:
      classifier label sample:data/emails/partly-labelled.csv -o labelled.csv
    """
    from classifier import bulk, labelling, registry, settings
    from classifier.labelling import sheets
    from classifier.parallel import Workers

    records = sheets.read(source, path, reading)
    given = list(output.counted(record for record in records if record.label is not None))
    cls = registry.get(name or bulk.default_name(records[0], output.note))
    train = settings.configure(cls, assignments, reading.spam_label)
    with Workers() as workers:
        found = labelling.label(train, records, suggest, workers)
    sheets.write(path, records, found, reading)
    output.note(f"Saved {path}")
    output.table(_summary(found, records, len(given)), left=2)


def _summary(found: Labelling, records: Sequence[Record], given: int) -> list[list[str]]:
    from classifier.labelling.sheets import CHECK_THIS, LABEL_THIS

    rows = [["Your labels", f"{given} of {len(records)} rows"]]
    if found.accuracy is None or found.accuracy_at_least is None:
        why = "every row has a label" if given == len(records) else "it takes two different labels"
        rows.append(["Predicted", f"nothing: {why}"])
    else:
        each = output.tally(guess.label for guess in found.predicted.values())
        about, least = (f"{int(100 * s)}%" for s in (found.accuracy, found.accuracy_at_least))
        rows.append(["Predicted", f"{len(found.predicted)} rows: {each}"])
        rows.append(["Expect", f"about {about} of them to be right, and very likely over {least}"])
    if found.doubted:
        rows.append(["Look wrong", f"{len(found.doubted)} of your labels, marked '{CHECK_THIS}'"])
    if found.suggested:
        rows.append(["Label next", f"the {len(found.suggested)} marked '{LABEL_THIS}'"])
    return rows
