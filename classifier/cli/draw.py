"""`classifier draw`."""

import os
import sys

import click

from classifier import files, registry
from classifier.errors import IllegalArgumentException


@click.command("draw")
@click.option("-m", "--model", "path", metavar="TREE", required=True, help="A saved tree.")
@click.option("-o", "--output", metavar="FILE", help="A .svg, .dot, .gv or .txt file to write.")
def command(path: str, output: str | None) -> None:
    """Show a tree as indented text, or write it as SVG or DOT.

    \b
    Example:
      classifier draw -m trees/simple.txt -o simple.svg
    """
    from classifier import drawing

    suffix = os.path.splitext(output)[1].lower() if output else ".txt"
    if suffix not in drawing.FORMATS:
        raise IllegalArgumentException(f"{output}: end the name with {', '.join(drawing.FORMATS)}")
    lines = (f"{line}\n" for line in drawing.FORMATS[suffix](drawing.entries(registry.load(path))))
    if output:
        files.check_apart(output, [path])
        files.write_text(output, "".join(lines))
    else:
        sys.stdout.writelines(lines)
