"""The `classifier` command. Each subcommand is a module here with a `command` in it."""

import atexit
import gc
import glob
import os
import sys
from importlib import import_module
from typing import Any

import click

from classifier.cli import flags, streams
from classifier.errors import IllegalArgumentException, one_line
from classifier.printable import visible

COMMANDS = {
    "Learn and classify": [
        "train", "classify", "evaluate", "compare", "explain", "tune", "draw", "audit", "label",
        "api", "list",
    ],
    "Filter an inbox": [
        "imap", "learn", "forget", "senders", "filter", "status", "rebuild", "backup", "serve",
        "role",
    ],
    "The assignments": ["menu", "generate", "lab"],
}  # fmt: skip


class Commands(click.Group):
    """Imports only the subcommand that runs, and turns a user's mistake into one line."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        streams.use_utf8()
        # On Windows click would expand * and %NAME% in every argument, also in a text.
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{n:8}", _load(n).get_short_help_str(68)) for n in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except click.UsageError as error:
            _fail(ctx, f"{error.format_message()} See --help.", error.exit_code)
        except (IllegalArgumentException, OSError) as error:
            if streams.is_closed_pipe(error):
                streams.discard_output()
                ctx.exit(0)
            _fail(ctx, one_line(error, flags.spell), 2)
        except Exception as error:  # The user's own plugin can raise anything.
            from classifier import plugin_file

            if (place := plugin_file.place_of(error)) is None:
                raise
            _fail(ctx, f"{place}: {type(error).__name__}: {one_line(error)}", 2)
        else:
            return result


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{__name__}.{name}").command
    for parameter in command.params:
        if sys.platform == "win32" and parameter.nargs == -1:
            parameter.callback = _expand_wildcards
    return command


def _expand_wildcards(ctx: click.Context, _: click.Parameter, paths: list[str]) -> tuple[str, ...]:
    """What other systems' shells do for a list of paths."""
    matches = ([path] if os.path.exists(path) else glob.glob(path) or [path] for path in paths)
    return tuple(path for each in matches for path in sorted(each))


def _fail(ctx: click.Context, message: str, status: int) -> None:
    click.echo(f"classifier: {visible(message)}", err=True)
    ctx.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="classifier")
def main() -> None:
    """Tell spam from ham, or any labels from each other.

    Every command has its own --help, with an example.
    """
    # We make many small objects and few cycles; the usual pace of collecting costs a tenth.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Spares a last search for cycles, which takes 20 ms.
    # Our arrays are too small to gain from BLAS threads, which take 30 ms to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
