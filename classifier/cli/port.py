"""The --port of the commands that serve HTTP."""

import click

from classifier.cli.options import Decorator


def port_option(default: int) -> Decorator:
    """--port, which is `default` unless it is given."""
    ports, about = click.IntRange(0, 65535), "0 takes any free port."
    return click.option("--port", type=ports, default=default, show_default=True, help=about)
