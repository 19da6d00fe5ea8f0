"""`classifier draw`."""

import os
import sys

import click

from classifier import files, registry
from classifier.cli import options
from classifier.errors import IllegalArgumentException


@click.command("draw")
@click.option("-m", "--model", "path", metavar="TREE", required=True, help="A saved tree.")
@options.plugin
@click.option("-o", "--output", metavar="FILE", help="A .svg, .dot, .gv or .txt file to write.")
@click.option(
    "--depth",
    metavar="N",
    type=click.IntRange(1),
    help="Show only the first N levels of questions.",
)
def command(path: str, name: str | None, output: str | None, depth: int | None) -> None:
    """Show a tree as indented text, or write it as SVG or DOT.

    \b
    Example:
      classifier draw -m sample:trees/simple.txt -o simple.svg
    """
    from classifier import drawing

    suffix = os.path.splitext(output)[1].lower() if output else ".txt"
    if suffix not in drawing.FORMATS:
        raise IllegalArgumentException(f"{output}: end the name with {', '.join(drawing.FORMATS)}")
    tree = drawing.entries(registry.load(path, name))
    shown = drawing.cut(tree, depth) if depth else tree
    lines = (f"{line}\n" for line in drawing.FORMATS[suffix](shown))
    if output:
        files.check_apart(output, [path])
        files.write_text(output, "".join(lines))
    else:
        sys.stdout.writelines(lines)
