"""`classifier api`."""

import click

from classifier import extras
from classifier.cli import options
from classifier.cli.port import port_option


@click.command("api")
@options.model
@options.plugin
@port_option(8117)
def command(model_path: str | None, store: str | None, name: str | None, port: int) -> None:
    """Serve a model as JSON over HTTP, to this machine only.

    POST one input, or an array of them, to /classify.

    \b
    Example:
      classifier api -m sample:data/demo/ngram.model
      curl 127.0.0.1:8117/classify -d '{"text": "Claim your free prize now"}'
    """
    extras.require("lab", "the API")
    from classifier.api.app import create_app
    from classifier.web.server import Server

    server = Server(create_app(options.load_model(model_path, store, name)), port)
    click.echo(f"The API is at {server.url}classify (Ctrl-C stops it)")
    server.run()
