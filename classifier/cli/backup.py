"""`classifier backup`."""

import click

from classifier.cli import mailcommand


@click.command("backup", cls=mailcommand.MailCommand)
@click.argument("path", metavar="FILE")
@mailcommand.store
def command(path: str, store: str | None) -> None:
    """Write a whole copy of the store, also while it is in use.

    FILE is a tar archive. To restore it, unpack it into a new directory and use that as the store.

    \b
    Example:
      classifier backup store.tar
      mkdir -m 700 restored && tar -xf store.tar -C restored
    """
    from classifier.mail import Inbox

    if path == "-":
        raise click.UsageError("Name a file, or /dev/stdout for a pipe.")
    Inbox(store).backup(path)
