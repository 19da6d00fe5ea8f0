"""`classifier role`."""

import click

from classifier.cli import mailcommand


@click.command("role", cls=mailcommand.MailCommand)
@click.argument("folder")
def command(folder: str) -> None:
    """Say what a mail folder holds, going by its name.

    FOLDER is the whole name, as IMAP gives it. The answer is ham or spam for a folder that is
    learned. For any other it is the reason why not, such as trash, sent or unclear.

    \b
    Example:
      classifier role INBOX.Papierkorb
    """
    from classifier.readers.mailboxes import roles

    role = roles.of_imap_name(folder)
    click.echo(role.label or role.value)
