"""`classifier list`."""

import inspect

import click

from classifier import registry
from classifier.cli import output
from classifier.errors import IllegalArgumentException


@click.command("list")
def command() -> None:
    """List the classifiers and their settings.

    \b
    Example:
      classifier list
    """
    from classifier import settings

    rows = []
    for name in registry.names():
        try:
            cls = registry.get(name)
        except IllegalArgumentException as error:
            rows.append([name, f"broken: {error}"])
            continue
        rows.append([name, inspect.cleandoc(cls.__doc__ or cls.__name__).partition("\n")[0]])
        for setting in settings.of(cls).values():
            default = "" if setting.default is None else f" (default {setting.default})"
            rows.append(["", f"  --set {setting.name}={setting.kind.upper()}{default}"])
        for rival in registry.claims(name)[1:]:
            rows.append([name, f"broken: {rival} asks for this name too, which is taken"])
    output.table(rows, left=2)
