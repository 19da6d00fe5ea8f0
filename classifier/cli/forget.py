"""`classifier forget`."""

import click

from classifier.cli import mailcommand, output
from classifier.readers import Options


@click.command("forget", cls=mailcommand.MailCommand)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@mailcommand.store
def command(paths: tuple[str, ...], store: str | None) -> None:
    """Erase mail from the store and its model.

    With no PATH, it reads one mail from standard input. The mail stays forgotten when its folder
    is learned again.

    \b
    Example:
      classifier forget < private.eml
    """
    from classifier.mail import Inbox
    from classifier.parallel import Workers

    records = mailcommand.mails(paths, Options(labelled=False, note=output.note))
    with Workers() as workers:
        tally = Inbox(store, workers).forget(records)
    mailcommand.print_tally(tally, {"forgotten": "Forgot {}", "unknown": "did not know {}"})
