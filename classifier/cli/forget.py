"""`classifier forget`."""

import click

from classifier.cli import mailcommand, output
from classifier.readers import Options


@click.command("forget", cls=mailcommand.MailCommand)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@mailcommand.store
def command(paths: tuple[str, ...], store: str | None) -> None:
    """Erase learned mail from the store.

    With no PATH, it reads one mail from standard input. After 'classifier rebuild' the model is
    the one that never saw the mail.

    \b
    Example:
      classifier forget < private.eml
    """
    from classifier.mail import Inbox

    tally = Inbox(store).forget(mailcommand.mails(paths, Options(labelled=False, note=output.note)))
    mailcommand.print_tally(tally, {"forgotten": "Forgot {}", "unknown": "did not know {}"})
