"""`classifier menu`, and `python client.py`."""

import sys
from contextlib import suppress
from typing import Any

import click

from classifier import cli, registry
from classifier.cli import options
from classifier.readers import Options


@click.command("menu")
@click.option(
    "-c",
    "--classifier",
    "name",
    metavar="NAME",
    default="tree",
    show_default=True,
    help="A name, or a plugin's FILE.py.",
)
@options.assignments
@click.option("--train", "train_file", metavar="FILE", help="[default: data/emails/train.csv]")
@click.option("--test", "test_file", metavar="FILE", help="[default: data/emails/test.csv]")
@options.shuffle
@options.reading
@click.pass_obj
def command(
    constants: dict[str, Any] | None,
    /,
    name: str,
    assignments: tuple[str, ...],
    shuffle: int | None,
    reading: Options,
    **files: str | None,
) -> None:
    """Train, load, test and save, in the assignment's menu.

    \b
    Example:
      classifier menu --train sample:data/weather/train.csv --test sample:data/weather/test.csv
    """
    with suppress(EOFError, KeyboardInterrupt):
        from classifier import settings
        from classifier.cli.dialogue import Menu

        settings.configure(registry.get(name), assignments)  # A mistake here ends it at once.
        chosen = dict(constants or {})
        chosen.update((key, path) for key, path in files.items() if path)
        typed = [path for path in files.values() if path]
        Menu(name, reading, assignments, shuffle, typed, **chosen).run()
        return
    click.echo()


def start(**constants: object) -> None:
    """Run the menu with the constants of `client.py`, and the options on the command line."""
    cli.main(["menu", *sys.argv[1:]], prog_name="classifier", obj=constants)
