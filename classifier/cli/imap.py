"""`classifier imap`, and its five subcommands."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from classifier.cli import flags, mailcommand, output
from classifier.errors import IllegalArgumentException, worded
from classifier.printable import excerpt, visible

if TYPE_CHECKING:
    from classifier.mail.imap import HostedMailbox, Move


@click.group("imap")
def command() -> None:
    """Learn from a hosted mailbox, and move its spam to Junk.

    \b
    Example:
      classifier imap connect --host imap.example.org --user me@example.org
      classifier imap watch
    """


@command.command(cls=mailcommand.MailCommand)
@click.option("--host", required=True, metavar="HOST", help="The provider's IMAP server.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=993,
    metavar="N",
    help="143 for STARTTLS. Any other speaks TLS from the start.  [default: 993]",
)
@click.option("--user", required=True, metavar="NAME", help="Usually your address.")
@click.option("--password-command", metavar="CMD", help="A command that prints the password.")
@click.option("--token-command", metavar="CMD", help="A command that prints an OAuth token.")
@click.option("--ca-file", metavar="FILE", help="Trust this authority's certificate (PEM).")
@click.option("--junk", metavar="FOLDER", help="Where spam goes.  [default: the server's Junk]")
@mailcommand.store
def connect(store: str | None, **settings: Any) -> None:
    """Log in, and learn the account's folders. Changes nothing on the server.

    It asks for the password and keeps it in the system's keyring, unless a command gives it.

    \b
    Example:
      classifier imap connect --host imap.example.org --user me@example.org
    """
    from classifier.cli.learn import PHRASES
    from classifier.mail import Inbox
    from classifier.mail.imap import HostedMailbox, Settings
    from classifier.parallel import Workers

    if settings["password_command"] and settings["token_command"]:
        raise click.UsageError("Give --password-command or --token-command, not both.")
    with Workers() as workers, mailcommand.progress_bar() as progress:
        inbox = Inbox(store, workers)
        mailbox = HostedMailbox(inbox, _print_move, output.note)
        tally = mailbox.connect(Settings(**settings), _ask_password, progress)
    mailcommand.print_tally(tally, PHRASES)
    status = inbox.status()
    for line in filter(None, dict.fromkeys([status.outlook, status.advice])):
        click.echo(visible(worded(line, flags.spell)))
    output.note("Next, run 'classifier imap watch' to filter new mail as it comes.")


@command.command(cls=mailcommand.MailCommand)
@click.option("--dry-run", is_flag=True, help="Only print what would be moved.")
@click.option("--backlog", is_flag=True, help="Also judge the unread mail that is not new.")
@click.option("--force", is_flag=True, help="Go ahead even if nearly all mail would be moved.")
@mailcommand.store
def sweep(dry_run: bool, backlog: bool, force: bool, store: str | None) -> None:
    """Learn what you have done, then move new spam to Junk.

    \b
    Example:
      classifier imap sweep --dry-run --backlog
    """
    verb = "Would move" if dry_run else "Moved"
    outcome = _mailbox(store, verb).sweep(dry_run=dry_run, backlog=backlog, force=force)
    if outcome.refusal:
        raise IllegalArgumentException(outcome.refusal)
    if outcome.judged:
        output.note(f"{verb} {outcome.moved:,} of {outcome.judged:,}.")


@command.command(cls=mailcommand.MailCommand)
@mailcommand.store
def watch(store: str | None) -> None:
    """Sweep whenever mail arrives, until you stop it.

    \b
    Example:
      classifier imap watch
    """
    with suppress(KeyboardInterrupt):
        _mailbox(store).watch()


@command.command(cls=mailcommand.MailCommand)
@mailcommand.store
def undo(store: str | None) -> None:
    """Move back what the last sweep moved. It teaches nothing.

    \b
    Example:
      classifier imap undo
    """
    if not _mailbox(store).undo():
        output.note("There is nothing to undo.")


@command.command(cls=mailcommand.MailCommand)
@mailcommand.store
def disconnect(store: str | None) -> None:
    """Forget the account and its password. What was learned stays.

    \b
    Example:
      classifier imap disconnect
    """
    click.echo(visible(f"Disconnected {_mailbox(store).disconnect().name}."))


def _mailbox(store: str | None, verb: str = "Moved") -> HostedMailbox:
    from classifier.mail import Inbox
    from classifier.mail.imap import HostedMailbox

    return HostedMailbox(Inbox(store), lambda move: _print_move(move, verb), output.note)


def _print_move(move: Move, verb: str = "Moved") -> None:
    click.echo(f"{verb} to {visible(move.folder)}: {excerpt(move.sender)}: {excerpt(move.subject)}")


def _ask_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, err=True))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise click.UsageError("Type the password in a terminal, or give --password-command.")
