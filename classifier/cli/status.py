"""`classifier status`."""

import math

import click

from classifier.cli import flags, mailcommand, output
from classifier.errors import worded
from classifier.printable import visible

_SET_ASIDE = {
    "doubted": "doubtful",
    "recent": "suspect and new in the inbox",
    "both": "in both Junk and elsewhere",
    "unseen": "seen only by the filter",
    "deleted": "deleted from the inbox",
}
_SENDERS = {"correspondent": "written to", "allowed": "allowed", "blocked": "blocked"}


@click.command("status", cls=mailcommand.MailCommand)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@mailcommand.store
def command(as_json: bool, store: str | None) -> None:
    """Show the store's counts, cut-offs and estimated error rates.

    \b
    Example:
      classifier status
    """
    (show_json if as_json else show)(store)


def show(store: str | None) -> None:
    """Print the status of a store."""
    from classifier.mail import Inbox

    inbox = Inbox(store)
    status = inbox.status()
    rows = [
        ("Store", str(inbox.directory)),
        ("Ham", str(status.ham)),
        ("Spam", str(status.spam)),
        ("Set aside", _listed(status.set_aside, _SET_ASIDE)),
        ("Senders", _listed(status.senders, _SENDERS)),
    ]
    if status.max_ham_lost is not None:
        rows.append(("Strictness", f"flag at most {status.max_ham_lost * 100:g}% of ham"))
    if cutoffs := status.cutoffs:
        rows += [
            ("Ham cut-off", f"odds of spam below {_odds(cutoffs.ham):g}"),
            ("Spam cut-off", f"odds of spam from {_odds(cutoffs.spam):g}, which scores 5.0"),
            ("Ham flagged", f"{cutoffs.ham_flagged:.2%} (estimated)"),
            ("Spam not flagged", f"{cutoffs.spam_missed:.2%} (estimated)"),
            ("Mail unsure", f"{cutoffs.unsure:.2%} (estimated)"),
        ]
    output.table([row for row in rows if row[1]], left=2)
    if status.advice:
        click.echo(visible(worded(status.advice, flags.spell)))


def show_json(store: str | None) -> None:
    """Print the same as one object. What is not known yet is null."""
    from classifier.mail import Inbox

    inbox = Inbox(store)
    status = inbox.status()
    cutoffs = status.cutoffs
    fields = {
        "store": str(inbox.directory),
        "ham": status.ham,
        "spam": status.spam,
        "set_aside": status.set_aside,
        "senders": status.senders,
        "max_ham_lost": status.max_ham_lost,
        "ham_cutoff": cutoffs and _odds(cutoffs.ham),
        "spam_cutoff": cutoffs and _odds(cutoffs.spam),
        "ham_flagged": cutoffs and cutoffs.ham_flagged,
        "spam_missed": cutoffs and cutoffs.spam_missed,
        "unsure": cutoffs and cutoffs.unsure,
        "advice": worded(status.advice, flags.spell),
    }
    click.echo(output.json_line(fields))


def _listed(counts: dict[str, int], phrases: dict[str, str]) -> str:
    return ", ".join(f"{counts[key]} {phrase}" for key, phrase in phrases.items() if counts[key])


def _odds(log_odds: float) -> float:
    """The odds, to three digits."""
    return float(f"{math.exp(min(log_odds, 700)):.3g}")
