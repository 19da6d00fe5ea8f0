"""`classifier rebuild`."""

import click

from classifier.cli import mailcommand, status


@click.command("rebuild", cls=mailcommand.MailCommand)
@mailcommand.store
def command(store: str | None) -> None:
    """Train the store's model afresh, and choose its cut-offs again.

    Mail is filtered by the old model until the new one is ready.

    \b
    Example:
      classifier rebuild
    """
    from classifier.mail import Inbox
    from classifier.parallel import Workers

    with Workers() as workers:
        Inbox(store, workers).rebuild()
    status.show(store)
