"""A tree as indented text, Graphviz DOT or SVG."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape

from classifier import modelfile
from classifier.core import treefile
from classifier.core.base import Classifier
from classifier.core.split import Split
from classifier.core.treefile import Entry
from classifier.errors import IllegalArgumentException
from classifier.labels import listed
from classifier.printable import visible

# Deeper levels are numbered instead, or a deep tree's text would be nearly all spaces.
_MAX_INDENT = 30
# The SVG's measures, in pixels. Its font is monospaced, so a box's width is known.
_CHARACTER, _ROW, _BOX, _STEP, _MARGIN = 7.9, 32, 24, 44, 12


def entries(model: Classifier) -> list[Entry]:
    """A tree's splits and labels. Raises IllegalArgumentException if the model is no tree."""
    saved = io.StringIO()
    model.save(saved)
    saved.seek(0)
    if header := modelfile.parse_header(saved.readline()):
        raise IllegalArgumentException(
            f"only a tree can be drawn, and this is a {header[0]} model; try explain"
        )
    saved.seek(0)
    return treefile.read(saved)


def cut(tree: Sequence[Entry], depth: int) -> list[Entry]:
    """The tree with at most `depth` questions on any path. A leaf stands for each part cut off."""
    kept: list[Entry] = []
    hidden: dict[int, Counter[str]] = defaultdict(Counter)
    for entry, level, _, _ in _nodes(tree):
        if level <= depth:
            kept.append(entry)
        elif not isinstance(entry, Split):
            hidden[len(kept) - 1][entry] += 1
    for position, leaves in hidden.items():
        counts = listed([f"{count} {label}" for label, count in leaves.most_common()])
        kept[position] = f"({leaves.total()} leaves: {counts})"
    return kept


def as_text(tree: Sequence[Entry]) -> Iterator[str]:
    """One line a node: each question, and below it the answers to yes and no."""
    for entry, depth, _, answer in _nodes(tree):
        indent = "|  " * min(depth - 1, _MAX_INDENT) + (f"[{depth}] " * (depth > _MAX_INDENT + 1))
        yield indent + (f"{answer}: " if answer else "") + _caption(entry)


def as_dot(tree: Sequence[Entry]) -> Iterator[str]:
    """The lines of a Graphviz file."""
    yield 'digraph tree {\n  node [fontname="Helvetica"]; edge [fontname="Helvetica"];'
    for position, (entry, _, parent, answer) in enumerate(_nodes(tree)):
        label = _caption(entry).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        shape = "box" if isinstance(entry, Split) else "ellipse"
        yield f'  n{position} [label="{label}", shape={shape}];'
        if parent is not None:
            yield f'  n{parent} -> n{position} [label="{answer}"];'
    yield "}"


def as_svg(tree: Sequence[Entry]) -> Iterator[str]:
    """The lines of a picture with one node a row, which stays readable however lopsided."""
    boxes = [
        (
            _MARGIN + depth * _STEP,
            _MARGIN + row * _ROW,
            round(len(_caption(entry)) * _CHARACTER) + 16,
        )
        for row, (entry, depth, _, _) in enumerate(_nodes(tree))
    ]
    width, height = max(x + w for x, _, w in boxes) + _MARGIN, boxes[-1][1] + _BOX + _MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="13">'
        '<rect width="100%" height="100%" fill="white"/>'
    )
    for (entry, _, parent, answer), (x, y, w) in zip(_nodes(tree), boxes, strict=True):
        middle = y + _BOX // 2
        if parent is not None:
            left, top, _ = boxes[parent]
            yield f'<path d="M{left + 10} {top + _BOX}V{middle}H{x}" fill="none" stroke="#777"/>'
            yield f'<text x="{left + 16}" y="{middle - 4}" font-size="11">{answer}</text>'
        look = 'fill="#e3eefa"' if isinstance(entry, Split) else 'fill="#fdf0d5" rx="12"'
        yield f'<rect x="{x}" y="{y}" width="{w}" height="{_BOX}" {look} stroke="#444"/>'
        yield f'<text x="{x + 8}" y="{middle + 4}">{escape(_caption(entry))}</text>'
    yield "</svg>"


FORMATS = {".svg": as_svg, ".dot": as_dot, ".gv": as_dot, ".txt": as_text}


def _nodes(tree: Sequence[Entry]) -> Iterator[tuple[Entry, int, int | None, str]]:
    """Each entry with its depth, its parent's position, and the answer that leads to it."""
    depths: list[int] = []
    for entry, parent, on_left in treefile.placed(tree):
        depths.append(0 if parent is None else depths[parent] + 1)
        yield entry, depths[-1], parent, "" if parent is None else "yes" if on_left else "no"


def _caption(entry: Entry) -> str:
    return visible(
        f"{entry.feature} < {entry.threshold:.6g}?" if isinstance(entry, Split) else entry
    )
