"""`classifier learn`."""

import click

from classifier.cli import mailcommand, output
from classifier.readers import Options

_PHRASES = {
    "new": "Learned {} new",
    "moved": "moved {} from the other label",
    "known": "knew {} already",
    "dropped": "dropped {} old to make room",
}


@click.command("learn", cls=mailcommand.MailCommand)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--ham", is_flag=True, help="The mail is wanted.")
@click.option("--spam", is_flag=True, help="The mail is spam.")
@click.option("--spam-label", metavar="LABEL", help="The Gmail label or subfolder that means spam.")
@mailcommand.store
def command(
    paths: tuple[str, ...], ham: bool, spam: bool, spam_label: str | None, store: str | None
) -> None:
    """Teach the filter some mail, or correct it.

    PATH is an mbox, a Maildir, an .eml file or a folder of them. With no PATH, it reads one mail
    from standard input. A Google Takeout mbox needs neither --ham nor --spam.

    \b
    Example:
      classifier learn --ham ~/Maildir
      classifier learn --spam ~/Maildir/.Junk
    """
    from classifier.mail import Inbox
    from classifier.parallel import Workers

    if ham and spam:
        raise click.UsageError("Give --ham or --spam, and run the command again for the other.")
    given = "ham" if ham else "spam" if spam else None
    records = mailcommand.mails(
        paths, Options(given=given, spam_label=spam_label, note=output.note)
    )
    with Workers(cores=None if paths else 1) as workers:
        inbox = Inbox(store, workers)
        tally = inbox.learn(records, None if given else spam_label)
    mailcommand.print_tally(tally, _PHRASES)
    if paths and (advice := inbox.status().advice):
        output.note(advice)
