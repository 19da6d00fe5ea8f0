"""What the commands print with."""

from collections.abc import Iterable, Sequence

import click


def note(text: str) -> None:
    """Say something on standard error."""
    click.echo(visible(text), err=True)


def visible(text: str) -> str:
    """The text on one line, with escapes for whatever a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def table(rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Print aligned columns: the first `left` of them flush left, the others flush right."""
    cells = [[visible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(widths[index]) if index < left else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        )
        click.echo("  ".join(padded).rstrip())
