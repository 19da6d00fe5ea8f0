"""Pictures of evaluations: the mistakes, the ROC curves and the scores' distributions."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from classifier import extras, files
from classifier.errors import IllegalArgumentException
from classifier.evaluation import Curve, Evaluation
from classifier.printable import excerpt

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")

# Blue and orange stay apart for colour-blind eyes.
_HAM, _SPAM = "#0072b2", "#e69f00"
_LINES = ("-", "--", "-.", ":")
# Labels in a confusion table. With more, its numbers are too small to read.
_MAX_TABLE_LABELS = 12
# Bars in each of the charts that then stand in for it, and characters of a label beside them.
_MAX_BARS, _MAX_CHARACTERS = 15, 42


def file_format(path: files.PathLike) -> str:
    """The format that a file's name asks for. Raises unless a plot can be made in it."""
    extras.require("plot", "plotting")
    suffix = os.path.splitext(path)[1].lower().removeprefix(".")
    if suffix not in FORMATS:
        raise IllegalArgumentException(f"{path}: end a plot's name with .{', .'.join(FORMATS)}")
    return suffix


def save(evaluations: Mapping[str, Evaluation], path: files.PathLike) -> None:
    """Plot every named evaluation's ROC curve, and the first one's mistakes and scores."""
    suffix = file_format(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    name, first = next(iter(evaluations.items()))
    # Labels are users' text, in which `$` is no formula.
    with rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(layout="constrained")
        if len(first.labels) > _MAX_TABLE_LABELS:
            _many_labels(figure, name, first)
        else:
            _few_labels(figure, evaluations)
        with files.replacing(path) as stream:
            figure.savefig(stream, format=suffix, dpi=120)


def _few_labels(figure: Figure, evaluations: Mapping[str, Evaluation]) -> None:
    name, first = next(iter(evaluations.items()))
    curves = {name: each.curve for name, each in evaluations.items() if each.curve}
    panels, side = 3 if curves else 1, max(4.6, 0.7 * len(first.labels))
    figure.set_size_inches(side * panels + 0.6, side)
    axes = figure.subplots(1, panels, squeeze=False)[0]
    _confusion(axes[0], name, first)
    if curves:
        _roc(axes[1], curves)
        _distributions(axes[2], *next(iter(curves.items())))


def _many_labels(figure: Figure, name: str, evaluation: Evaluation) -> None:
    figure.set_size_inches(14, 7)
    figure.suptitle(_title(name, evaluation))
    left, right = figure.subplots(1, 2)

    labels = evaluation.worst_labels()
    worst = [(_short(label), f1) for label, f1 in labels[:_MAX_BARS]]
    _bars(left, worst, "{:.0%}", _HAM)
    left.set(title=f"The worst {len(worst)} of {len(labels)} labels", xlabel="F1", xlim=(0, 1.1))

    pairs = evaluation.confused_pairs()
    commonest = [(f"{_short(a)}\ntaken for {_short(b)}", n) for a, b, n in pairs[:_MAX_BARS]]
    _bars(right, commonest, "{:,.0f}", _SPAM)
    title = f"The most confused {len(commonest)} of {len(pairs)} pairs"
    right.set(title=title if pairs else "No mistakes", xlabel="times")


def _bars(axes: Axes, bars: Sequence[tuple[str, float]], number: str, colour: str) -> None:
    """Named horizontal bars from the top down, each with its value written as `number`."""
    drawn = axes.barh(range(len(bars)), [value for _, value in bars], color=colour)
    axes.bar_label(drawn, fmt=number, padding=3)
    axes.set_yticks(range(len(bars)), [name for name, _ in bars], fontsize=9)
    axes.set_xticks([])
    axes.margins(x=0.1, y=0.02)
    axes.invert_yaxis()


def _short(label: str) -> str:
    return excerpt(label, _MAX_CHARACTERS)


def _title(name: str, evaluation: Evaluation) -> str:
    return f"{name}: {evaluation.errors:,} wrong of {evaluation.total:,}"


def _confusion(axes: Axes, name: str, evaluation: Evaluation) -> None:
    counts = [list(row.values()) for row in evaluation.confusion.values()]
    shares = [[count / (sum(row) or 1) for count in row] for row in counts]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for y, row in enumerate(counts):
        for x, count in enumerate(row):
            colour = "white" if shares[y][x] > 0.6 else "black"
            axes.text(x, y, f"{count:,}", ha="center", va="center", color=colour)
    labels = [excerpt(label, 24) for label in evaluation.labels]
    slant = {"rotation": 30, "ha": "right"} if sum(map(len, labels)) > 30 else {}
    axes.set_xticks(range(len(labels)), labels, minor=False, **slant)
    axes.set_yticks(range(len(labels)), labels)
    axes.set(title=_title(name, evaluation), xlabel="predicted", ylabel="true")


def _roc(axes: Axes, curves: Mapping[str, Curve]) -> None:
    for index, (name, curve) in enumerate(curves.items()):
        lost, caught = zip(*curve.points(), strict=True)
        label = f"{name} (AUC {curve.area():.4f})"
        axes.plot(lost, caught, _LINES[index % len(_LINES)], label=label)
    # Good filters differ only where little ham is lost, so that end is stretched.
    axes.set_xscale("symlog", linthresh=0.001, linscale=0.4)
    axes.set_xticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "25%", "50%", "75%", "100%"])
    ham, spam = excerpt(curve.ham, 24), excerpt(curve.spam, 24)
    axes.set(title="ROC curve", xlabel=f"{ham} taken for {spam}", ylabel=f"{spam} caught")
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")


def _distributions(axes: Axes, name: str, curve: Curve) -> None:
    # A few long mails score far beyond the rest; the outer bars hold them.
    low, high = curve.hams[len(curve.hams) // 20], curve.spams[-1 - len(curve.spams) // 20]
    low, high = min(low, -1), max(high, 1)
    sides = [(curve.ham, curve.hams, _HAM, ""), (curve.spam, curve.spams, _SPAM, "//")]
    for label, values, colour, hatch in sides:
        clipped = [min(max(value, low), high) for value in values]
        axes.hist(
            clipped,
            bins=40,
            range=(low, high),
            color=colour,
            hatch=hatch,
            alpha=0.65,
            label=excerpt(label, 24),
        )
    axes.axvline(0, color="black", linewidth=1, linestyle=":")
    xlabel = f"log odds of {excerpt(curve.spam, 24)} (the outer bars hold all beyond)"
    axes.set(title=f"{name}: scores", xlabel=xlabel, ylabel="inputs")
    axes.legend()
