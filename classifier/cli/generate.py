"""`classifier generate`."""

import sys

import click

from classifier.cli.output import note


@click.command()
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@click.option("-k", default=2, show_default=True, help="How many tokens choose the next one.")
@click.option("--style", type=click.Choice(["word", "letter"]), default="word", show_default=True)
@click.option("--length", type=int, help="Tokens to write.  [default: 150 words or 800 letters]")
@click.option("--seed", type=int, help="The same seed gives the same text.")
@click.option("--copied", is_flag=True, help="Also report the longest run copied from a sample.")
@click.option(
    "--grammar", metavar="FILE", help="Expand a grammar, such as sample:data/paper.grammar."
)
@click.option("--author", metavar="NAME", help="Plain text for the grammar's rule 'author'.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, if it is not found.")
def command(
    paths: tuple[str, ...],
    k: int,
    style: str,
    length: int | None,
    seed: int | None,
    copied: bool,
    grammar: str | None,
    author: str | None,
    encoding: str | None,
) -> None:
    """Write new text from sample texts, or from a grammar.

    A FILE of - is standard input, which is also read if there is no FILE.

    \b
    Examples:
      classifier generate sample:data/lab/texts/english-speech.txt -k 2 --copied
      classifier generate --grammar sample:data/paper.grammar --author "Your Name"
    """
    from classifier.generator import Grammar, TextGenerator, samples

    if grammar is not None:
        _refuse(["paths", "k", "style", "length", "copied"], "does not go with --grammar")
        given = {} if author is None else {"author": author}
        click.echo(Grammar.read(grammar, encoding).generate(seed, given))
        return
    _refuse(["author"], "needs --grammar")
    stdin = sys.stdin.buffer
    if not paths and stdin.isatty():
        raise click.UsageError("Name a sample FILE, or a --grammar.")
    texts = (
        samples.read_stream(stdin, "standard input", encoding)
        if path == "-"
        else samples.read(path, encoding)
        for path in paths or ["-"]
    )
    generator = TextGenerator(texts, style)
    tokens = generator.tokens(k, length, seed)
    click.echo(generator.join(tokens))
    if copied:
        run = tokens[generator.longest_copy(tokens)]
        note(f"Longest copied run, {len(run)} of {len(tokens)} {style}s: {generator.join(run)}")


def _refuse(names: list[str], reason: str) -> None:
    context = click.get_current_context()
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name in names and source is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{parameter.get_error_hint(context)} {reason}.")
