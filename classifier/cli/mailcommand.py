"""What the mail commands share. Mail servers run them, so they exit as sysexits.h says."""

import errno
import io
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NoReturn

import click
from attrs import evolve

from classifier import readers
from classifier.cli import flags, output, progress, streams
from classifier.errors import IllegalArgumentException, one_line
from classifier.readers import Options, Record

EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_TEMPFAIL, EX_NOPERM = 64, 65, 66, 75, 77

_BY_ERRNO = {errno.ENOENT: EX_NOINPUT, errno.EACCES: EX_NOPERM, errno.EPERM: EX_NOPERM}


class MailCommand(click.Command):
    """Turns each kind of mistake into one line and its own exit status."""

    #: Whether its output is mail, so that a reader who has gone is a failure.
    carries_mail = False

    def status_for(self, error: BaseException) -> int:
        if isinstance(error, OSError):
            return _BY_ERRNO.get(error.errno or 0, EX_TEMPFAIL)
        return EX_USAGE if isinstance(error, click.UsageError) else EX_DATAERR

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            self._fail(ctx, error)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.UsageError, IllegalArgumentException, OSError) as error:
            if streams.is_closed_pipe(error) and not self.carries_mail:
                raise
            self._fail(ctx, error)
        except MemoryError:
            self._fail(ctx, OSError("out of memory; free some, and try again"))

    def _fail(self, ctx: click.Context, error: Exception) -> NoReturn:
        if isinstance(error, click.UsageError):
            output.note(f"classifier: {error.format_message()} See --help.")
        else:
            output.note(f"classifier: {one_line(error, flags.spell)}")
        ctx.exit(self.status_for(error))


def mails(paths: Sequence[str], options: Options) -> Iterator[Record]:
    """The mails at the paths. With none, standard input is one mail, whatever it looks like."""
    if paths:
        options = evolve(options, expects_mail=True)
        return progress.shown((r for path in paths for r in readers.read(path, options)), paths)
    if options.needs_labels:
        raise click.UsageError(
            "Give your account's PATH, or say what the mail on standard input is "
            "with --ham or --spam."
        )
    if not (raw := piped_mail()):
        raise click.UsageError("Give a PATH, or one mail on standard input.")
    from classifier.readers.mailboxes import mbox

    if mbox.recognises(raw[:8192]) and len(list(islice(mbox.split(io.BytesIO(raw)), 2))) > 1:
        output.note("standard input: took this as one mail; if it is an mbox, give - as the PATH")
    return iter([Record("standard input", options.given, raw)])


def piped_mail() -> bytes:
    """The mail on standard input, or nothing if that is empty or a terminal."""
    from classifier.readers.mailboxes import single

    raw = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    return single.unwrap(raw, "standard input") if raw.strip() else b""


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """On a terminal, a function that shows how many mails are read, and of how many."""
    if not sys.stderr.isatty():
        yield None
        return
    with progress.new_bar(" mails") as bar:

        def show(done: int, total: int) -> None:
            bar.total = total or None
            bar.update(done - bar.n)

        yield show


def print_tally(tally: Mapping[str, int], phrases: Mapping[str, str]) -> None:
    """Print the first phrase, and the others whose count is not zero."""
    first, *others = phrases
    shown = [first, *(key for key in others if tally.get(key))]
    click.echo(", ".join(phrases[key].format(f"{tally.get(key, 0):,}") for key in shown) + ".")


def _not_empty(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    if path == "":  # As from a script's unset variable.
        raise click.BadParameter("it is empty; name a directory.")
    return path


store = click.option(
    "--store",
    metavar="DIR",
    callback=_not_empty,
    help="The store of learned mail.  [default: in your data directory; 'status' shows it]",
)
