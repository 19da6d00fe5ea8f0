"""`classifier filter`."""

import io
import sys
from contextlib import suppress

import click

from classifier.cli import mailcommand, output


class Filter(mailcommand.MailCommand):
    """Any other status than EX_TEMPFAIL would make a mail server bounce the mail."""

    carries_mail = True

    def status_for(self, error: BaseException) -> int:
        return mailcommand.EX_TEMPFAIL


@click.command("filter", cls=Filter)
@mailcommand.store
def command(store: str | None) -> None:
    """Copy one mail from standard input, adding X-Spam-* headers.

    A mail that cannot be scored passes as unsure. The exit status is 0, or 75 if the mail could
    not be read or written.

    \b
    Example:
      classifier filter < mail.eml
    """
    from classifier.mail import Inbox, Judge, stamp

    if sys.stdin is None or sys.stdout is None:
        raise OSError("standard input or output is closed")
    raw = sys.stdin.buffer.read()
    with Judge(store) as judge:
        verdict, is_due = judge.verdict(raw), judge.training_is_due
    if verdict.trouble:
        with suppress(OSError):  # A full log must not cost the mail.
            output.note(f"classifier: passing the mail as unsure: {verdict.trouble}")
    _write(stamp(raw, verdict))
    if is_due:
        Inbox(store).train_in_background()


def _write(mail: bytes) -> None:
    """Write without a buffer, which would fail again at exit and change the status."""
    stream = sys.stdout.buffer
    unbuffered = stream.raw if isinstance(stream, io.BufferedWriter) else stream
    rest = memoryview(mail)
    while rest:
        rest = rest[unbuffered.write(rest) or 0 :]
