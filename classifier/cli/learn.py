"""`classifier learn`."""

import click

from classifier.cli import mailcommand, output
from classifier.readers import Options

PHRASES = {
    "new": "Learned {} new",
    "moved": "moved {} from the other label",
    "known": "knew {} already",
    "held": "left {} as you corrected or forgot them",
    "sent": "took correspondents from {} sent",
    "both": "set aside {} found both in Junk and elsewhere",
    "unseen": "set aside {} that only the filter has seen",
    "deleted": "set aside {} deleted from the inbox",
    "dropped": "dropped {} old to make room",
}


@click.command("learn", cls=mailcommand.MailCommand)
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--ham", is_flag=True, help="The mail is wanted.")
@click.option("--spam", is_flag=True, help="The mail is spam.")
@click.option("--spam-label", metavar="LABEL", help="The folder or Gmail label that means spam.")
@click.option("--force", is_flag=True, help="Go ahead even if much of the store is relabelled.")
@mailcommand.store
def command(
    paths: tuple[str, ...],
    ham: bool,
    spam: bool,
    spam_label: str | None,
    force: bool,
    store: str | None,
) -> None:
    """Teach the filter your mail, or correct it.

    With no flag, PATH is a whole account: a Maildir, a Thunderbird account, Apple Mail's folder or
    a Google Takeout mbox. It is safe to run every night. With --ham or --spam, PATH is one folder
    or one mail, and with no PATH the mail comes from standard input.

    \b
    Example:
      classifier learn ~/Maildir
      classifier learn --spam < missed.eml
    """
    from classifier.mail import Inbox
    from classifier.parallel import Workers

    if ham and spam:
        raise click.UsageError("Give --ham or --spam, and run the command again for the other.")
    given = "ham" if ham else "spam" if spam else None
    options = Options(given=given, spam_label=spam_label, note=output.note)
    if not paths:
        mailcommand.print_tally(Inbox(store).learn(mailcommand.mails((), options)), PHRASES)
        return
    with Workers() as workers, mailcommand.progress_bar() as progress:
        inbox = Inbox(store, workers)
        tally = inbox.learn_paths(paths, options, force=force, progress=progress)
    mailcommand.print_tally(tally, PHRASES)
    status = inbox.status()
    if doubted := status.set_aside["doubted"]:
        output.note(f"Set aside as doubtful: {doubted:,} of the stored mails.")
    if status.advice:
        output.note(status.advice)
