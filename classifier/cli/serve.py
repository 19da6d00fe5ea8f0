"""`classifier serve`."""

import signal
import sys
from pathlib import Path

import click

from classifier.cli import flags, mailcommand
from classifier.errors import worded

# Where spamc and Exim look for spamd unless told otherwise.
_SPAMD_PORT = 783


@click.command("serve", cls=mailcommand.MailCommand)
@mailcommand.store
@click.option(
    "--user-stores",
    metavar="PATTERN",
    help="Give each user a store on top of the shared one. %u stands for spamc's -u.",
)
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"Listen on this port of 127.0.0.1.  [default: {_SPAMD_PORT}, which needs root]",
)
@click.option("--socket", "path", metavar="PATH", help="Listen on this Unix socket instead.")
@click.option("--socket-group", "group", metavar="GROUP", help="Open the socket to this group.")
@click.option("--allow-tell", is_flag=True, help="Let the socket's clients teach the filter.")
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1, 64),
    help="Judge in this many processes, on Linux.  [default: one for each core, up to 4]",
)
def command(
    store: str | None,
    user_stores: str | None,
    port: int | None,
    path: str | None,
    group: str | None,
    allow_tell: bool,
    workers: int | None,
) -> None:
    """Answer spamc and Exim, in place of SpamAssassin's spamd.

    It sees new learning at once, logs each request on standard error, and finishes its open
    requests on SIGTERM.

    \b
    Example:
      classifier serve --port 7830
      spamc -p 7830 < mail.eml
    """
    from classifier.mail.spamd import listening
    from classifier.mail.spamd.judges import Judges
    from classifier.mail.spamd.log import LogStream
    from classifier.mail.spamd.server import Server

    if path and port is not None:
        raise click.UsageError("Give --port or --socket, not both.")
    private = {"--user-stores": user_stores, "--allow-tell": allow_tell, "--socket-group": group}
    for flag, value in private.items():
        if value not in (None, False) and not path:
            raise click.UsageError(f"{flag} needs --socket, as any local user can reach a port.")
    log = LogStream(getattr(sys.stderr.buffer, "raw", sys.stderr.buffer))

    def note(line: str) -> None:
        log.write(worded(line, flags.spell))

    with (
        Judges(store, user_stores) as judges,
        listening.on_socket(Path(path).expanduser(), group)
        if path
        else listening.on_port(_SPAMD_PORT if port is None else port) as listener,
    ):
        address = path or "{}:{}".format(*listener.getsockname())
        server = Server(judges, note, allow_tell=allow_tell, workers=workers)
        for each in (signal.SIGTERM, signal.SIGINT):
            signal.signal(each, lambda *_: server.stop())
        server.run(listener, ready=lambda: note(f"Listening on {address}"))
