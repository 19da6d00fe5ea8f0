"""`classifier lab`."""

import click

from classifier import extras
from classifier.cli import options
from classifier.cli.port import port_option


@click.command()
@port_option(8116)
@click.option("-m", "--model", metavar="MODEL", help="A model of your own, in place of the demo.")
@options.plugin
@click.option("--texts", metavar="DIR", help="Also offer this folder's .txt files as samples.")
def command(port: int, model: str | None, name: str | None, texts: str | None) -> None:
    """Serve the spam filter and text generator lab to your own browser.

    \b
    Example:
      classifier lab --texts speeches/
    """
    if name and not model:
        raise click.UsageError("-c names the plugin that reads a saved model; give that with -m.")
    extras.require("lab", "the lab")
    from classifier import registry
    from classifier.lab.app import create_app
    from classifier.web.server import Server

    server = Server(create_app(registry.load(model, name) if model else None, texts), port)
    click.echo(f"The lab is at {server.url} (Ctrl-C stops it)")
    server.run()
