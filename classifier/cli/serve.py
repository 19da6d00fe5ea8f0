"""`classifier serve`."""

import signal
from pathlib import Path

import click

from classifier.cli import mailcommand, output

# Where spamc and Exim look for spamd unless told otherwise.
_SPAMD_PORT = 783


@click.command("serve", cls=mailcommand.MailCommand)
@mailcommand.store
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"Listen on this port of 127.0.0.1.  [default: {_SPAMD_PORT}, which needs root]",
)
@click.option("--socket", "path", metavar="PATH", help="Listen on this Unix socket instead.")
@click.option("--socket-group", "group", metavar="GROUP", help="Open the socket to this group.")
@click.option("--allow-tell", is_flag=True, help="Let the socket's clients teach the filter.")
def command(
    store: str | None, port: int | None, path: str | None, group: str | None, allow_tell: bool
) -> None:
    """Answer spamc and Exim, in place of SpamAssassin's spamd.

    It sees new learning at once, and finishes its open requests on SIGTERM.

    \b
    Example:
      classifier serve --port 7830
      spamc -p 7830 < mail.eml
    """
    from classifier.mail import Inbox, Judge
    from classifier.mail.spamd import listening
    from classifier.mail.spamd.server import Server

    if path and port is not None:
        raise click.UsageError("Give --port or --socket, not both.")
    if not path and (allow_tell or group):
        flag = "--allow-tell" if allow_tell else "--socket-group"
        raise click.UsageError(f"{flag} needs --socket, as any local user can reach a port.")
    port = _SPAMD_PORT if port is None else port
    opened = (
        listening.on_socket(Path(path).expanduser(), group) if path else listening.on_port(port)
    )
    with opened as listener, Judge(store) as judge:
        address = path or "{}:{}".format(*listener.getsockname())
        server = Server(judge, Inbox(store) if allow_tell else None, output.note)
        for each in (signal.SIGTERM, signal.SIGINT):
            signal.signal(each, lambda *_: server.stop())
        server.run(listener, ready=lambda: output.note(f"Listening on {address}"))
