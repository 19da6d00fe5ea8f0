"""`classifier status`."""

import math

import click

from classifier.cli import mailcommand, output
from classifier.printable import visible


@click.command("status", cls=mailcommand.MailCommand)
@mailcommand.store
def command(store: str | None) -> None:
    """Show the store's counts, cut-offs and estimated error rates.

    \b
    Example:
      classifier status
    """
    show(store)


def show(store: str | None) -> None:
    """Print the status of a store."""
    from classifier.mail import Inbox

    inbox = Inbox(store)
    status = inbox.status()
    rows = [("Store", str(inbox.directory)), ("Ham", str(status.ham)), ("Spam", str(status.spam))]
    if cutoffs := status.cutoffs:
        rows += [
            ("Ham cut-off", f"odds of spam below {_odds(cutoffs.ham)}"),
            ("Spam cut-off", f"odds of spam from {_odds(cutoffs.spam)}, which scores 5.0"),
            ("Ham flagged", f"{cutoffs.ham_flagged:.2%} (estimated)"),
            ("Spam not flagged", f"{cutoffs.spam_missed:.2%} (estimated)"),
            ("Mail unsure", f"{cutoffs.unsure:.2%} (estimated)"),
        ]
    output.table(rows, left=2)
    if status.advice:
        click.echo(visible(status.advice))


def _odds(log_odds: float) -> str:
    return f"{math.exp(min(log_odds, 700)):.3g}"
