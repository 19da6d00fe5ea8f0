"""`classifier rebuild`."""

import click

from classifier.cli import mailcommand, rates, status


@click.command("rebuild", cls=mailcommand.MailCommand)
@click.option(
    "--max-ham-lost",
    metavar="RATE",
    callback=rates.parse,
    help="From now on, flag no more than this share of ham, such as 0.001 or 0.1%.",
)
@mailcommand.store
def command(max_ham_lost: float | None, store: str | None) -> None:
    """Train the store's model afresh, or set its strictness.

    Mail is filtered by the old model until the new one is ready.

    \b
    Example:
      classifier rebuild --max-ham-lost 0.1%
    """
    from classifier.mail import Inbox
    from classifier.parallel import Workers

    with Workers() as workers:
        Inbox(store, workers).rebuild(max_ham_lost)
    status.show(store)
