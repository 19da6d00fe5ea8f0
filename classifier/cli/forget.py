"""`classifier forget`."""

import click

from classifier.cli import mailcommand, output
from classifier.readers import Options


@click.command("forget", cls=mailcommand.MailCommand)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@mailcommand.store
def command(paths: tuple[str, ...], store: str | None) -> None:
    """Erase learned mail from the store.

    With no PATH, it reads one mail from standard input. In a store of thousands, the model keeps
    what it learned from the mail until 'classifier rebuild'.

    \b
    Example:
      classifier forget < private.eml
    """
    from classifier.mail import Inbox
    from classifier.mail.store.training import QUICK_TRAINING_MAILS

    inbox = Inbox(store)
    tally = inbox.forget(mailcommand.mails(paths, Options(labelled=False, note=output.note)))
    mailcommand.print_tally(tally, {"forgotten": "Forgot {}", "unknown": "did not know {}"})
    status = inbox.status()
    if tally["forgotten"] and status.ham + status.spam > QUICK_TRAINING_MAILS:
        output.note("The model may keep traces of it until you run 'classifier rebuild'.")
