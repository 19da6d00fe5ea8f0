"""`classifier senders`."""

import click

from classifier.cli import mailcommand, output


@click.command("senders", cls=mailcommand.MailCommand)
@click.option("--allow", metavar="WHO", multiple=True, help="Their mail is ham.")
@click.option("--block", metavar="WHO", multiple=True, help="Their mail is spam.")
@click.option("--remove", metavar="WHO", multiple=True, help="Judge their mail like any other.")
@mailcommand.store
def command(
    allow: tuple[str, ...], block: tuple[str, ...], remove: tuple[str, ...], store: str | None
) -> None:
    """List, allow and block addresses and domains.

    WHO is an address, or a domain with its subdomains. Correspondents are those you have written
    to: their mail is at worst unsure.

    \b
    Example:
      classifier senders --allow ann@example.org --block deals.example
    """
    from classifier.mail import Inbox

    inbox = Inbox(store)
    if is_change := bool(allow or block or remove):
        inbox.set_senders(allow, block, remove)
    listed = inbox.senders().items()
    rows = [(rule, who) for who, rule in listed if not (is_change and rule == "correspondent")]
    output.table(rows, left=2)
    if not rows:
        output.note("No sender is allowed or blocked.")
