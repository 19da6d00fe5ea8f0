"""`classifier audit`."""

from collections.abc import Sequence
from typing import Any

import click
from attrs import evolve

from classifier import files
from classifier.cli import options, output
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.printable import excerpt
from classifier.validation import check_lists

# Rows of the table, unless --top says otherwise: a screenful.
_ROWS = 20
# Characters of a text in the table, and in JSON.
_SHOWN_CHARACTERS, _JSON_CHARACTERS = 60, 10_000


@click.command("audit")
@options.training
@options.labelled_inputs
@click.option("--store", metavar="DIR", help="Audit a mail store instead of DATA.")
@click.option(
    "--top", metavar="N", type=click.IntRange(1),
    help=f"List the first N.  [default: those in doubt; in a table, {_ROWS} at most]",
)  # fmt: skip
@options.as_json
def command(
    inputs: options.Inputs,
    name: str | None,
    assignments: Sequence[str],
    store: str | None,
    top: int | None,
    as_json: bool,
) -> None:
    """List the labels that are likeliest to be wrong.

    Each is judged by a model that has not seen it. Nothing is changed.

    \b
    Examples:
      classifier audit sample:data/emails/train.csv --top 5
      classifier audit --store DIR
    """
    if bool(inputs) == bool(store) or (store and (name or assignments)):
        raise click.UsageError("Give either DATA with any -c and --set, or --store DIR.")
    doubts, count = _of_store(store) if store else _of_data(inputs, name, assignments, top)
    shown = doubts[: top or (None if as_json else _ROWS)]
    if as_json:
        for doubt in shown:
            click.echo(output.json_line(doubt))
    elif shown:
        header = ["source", "label", "suggested", "probability"]
        header += ["set aside", "sender", "subject"] if store else ["text"]
        rows = [[_cell(key, each[key.replace(" ", "_")]) for key in header] for each in shown]
        output.table([header, *rows], left=len(header))
    more = f" Add --top {count} to see them all." * (len(shown) < count)
    output.note(f"Labels in doubt: {count}.{more}")


def _of_data(
    inputs: options.Inputs, name: str | None, assignments: Sequence[str], top: int | None
) -> tuple[list[dict[str, Any]], int]:
    """The doubts to list, and how many labels are likelier wrong than right."""
    from classifier import audit, bulk, registry, settings
    from classifier.parallel import Workers

    reading = evolve(inputs.options, labelled=False, partly_labelled=True)
    found = list(evolve(inputs, options=reading).records())
    records = list(output.counted(each for each in found if each.label or not each.layout))
    if len(records) < len(found):
        output.note(f"Rows left out for having no label: {len(found) - len(records)}")
    with Workers() as workers:
        data, labels = bulk.examples(records, workers)
    check_lists(data, labels)
    cls = registry.get(name or bulk.default_name(records[0], output.note))
    train = settings.configure(cls, assignments, inputs.options.spam_label)
    doubts = audit.doubts(train, data, labels)
    count = sum(doubt.probability > 0.5 for doubt in doubts)
    return [
        {
            "source": records[doubt.position].source,
            "text": _text(data[doubt.position]),
            "label": doubt.label,
            "suggested": doubt.suggested,
            "probability": doubt.probability,
        }
        for doubt in doubts[: top or count]
    ], count


def _of_store(store: str) -> tuple[list[dict[str, Any]], int]:
    from classifier.mail import Inbox

    files.find(store)  # A misspelt store must not pass for one with no doubts.
    keys = "source", "label", "suggested", "probability", "sender", "subject", "set_aside"
    doubts = [
        {key: getattr(doubt, key) for key in keys} | {"text": doubt.subject}
        for doubt in Inbox(store).doubts()
    ]
    return doubts, len(doubts)


def _text(point: Classifiable) -> str:
    if isinstance(point, Email):
        return point.content[:_JSON_CHARACTERS]
    return ", ".join(f"{name} {point.get(name):g}" for name in sorted(point.getFeatures()))


def _cell(key: str, value: Any) -> str:
    if key == "probability":
        return output.percent(value)
    if key == "set aside":
        return "yes" if value else "no"
    return str(value) if key == "source" else excerpt(value, _SHOWN_CHARACTERS)
