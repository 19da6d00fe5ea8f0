"""What the commands print with."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import click

from classifier.cli import flags
from classifier.errors import worded
from classifier.labels import listed, merged, unify
from classifier.printable import visible
from classifier.readers import Record


def note(text: str) -> None:
    """Say something on standard error, with flags for any settings that it names."""
    click.echo(visible(worded(text, flags.spell)), err=True)


def counted(records: Iterable[Record]) -> Iterator[Record]:
    """The records, and at their end a note of how many there were of each label."""
    labels = []
    for record in records:
        labels.append(record.true_label())
        yield record
    if labels:
        note(f"Read {len(labels)} examples: {tally(unify(labels))}")
    note_merged(merged(labels))


def tally(labels: Iterable[str]) -> str:
    """How many there are of each label: `140 ham, 54 spam`, or for numbers `140 '0', 54 '1'`."""
    counts = Counter(labels).most_common()
    return listed([f"{n} {each if each[:1].isalpha() else repr(each)}" for each, n in counts])


def note_merged(spellings: Mapping[str, str]) -> None:
    """Say which spellings of labels were taken for which others, if any were."""
    if spellings:
        note(f"Merged labels: {listed([f'{old} into {new}' for old, new in spellings.items()])}")


def json_line(value: object) -> str:
    """The value as one line of strict JSON."""
    return json.dumps(value, allow_nan=False)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"


def table(rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Print aligned columns: the first `left` of them flush left, the others flush right."""
    for line in aligned(rows, left):
        click.echo(line)


def aligned(rows: Iterable[Sequence[object]], left: int = 1) -> Iterator[str]:
    """The lines that `table` prints."""
    cells = [[visible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(widths[index]) if index < left else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        )
        yield "  ".join(padded).rstrip()
