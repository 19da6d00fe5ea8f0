"""The options that several commands share, each handed over as one ready object."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click
from attrs import evolve, frozen

from classifier import readers, registry
from classifier.cli import output, progress, report
from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.readers import Options, Record

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]

_READING_FLAGS = ("label", "columns", "header", "sheet", "encoding", "spam_label")


@frozen
class Inputs:
    """DATA, and the flags that say how to read it."""

    paths: Sequence[str]
    options: Options
    ham: Sequence[str] = ()
    spam: Sequence[str] = ()
    texts: Sequence[str] = ()

    def __bool__(self) -> bool:
        return any([self.paths, self.ham, self.spam, self.texts])

    def records(self, model: Classifier | None = None) -> Iterator[Record]:
        """Everything that was named, in order. Tables are read by the model's own columns."""
        if not self:
            raise click.UsageError("Give DATA, or its files with --ham and --spam.")
        options = self.options if model is None else self.options.for_model(model)
        return progress.shown(self._records(options), self.all_paths())

    def all_paths(self) -> list[str]:
        return [*self.paths, *self.ham, *self.spam]

    def of(self, paths: Sequence[str], like: Record | None = None) -> Iterator[Record]:
        """Other files, read by the same flags, and by the same columns as the record `like`."""
        columns = like.layout.columns if like and like.layout else None
        return Inputs(paths, evolve(self.options, remembered=columns)).records()

    def _records(self, options: Options) -> Iterator[Record]:
        for text in self.texts:
            yield Record(report.TYPED, None, Email(text))
        for given, paths in [(None, self.paths), ("ham", self.ham), ("spam", self.spam)]:
            for path in paths:
                yield from readers.read(path, evolve(options, given=given))


def _all(*decorators: Decorator) -> Decorator:
    return lambda function: functools.reduce(lambda f, d: d(f), reversed(decorators), function)


def _gather_reading(function: Function) -> Function:
    @functools.wraps(function)
    def gathered(**given: Any) -> Any:
        flags = {key: given.pop(key) for key in _READING_FLAGS}
        return function(reading=Options(note=output.note, **flags), **given)

    return gathered


def _inputs(labelled: bool, *own: Decorator) -> Decorator:
    def gather(function: Function) -> Function:
        @functools.wraps(function)
        def gathered(data: Sequence[str], reading: Options, **given: Any) -> Any:
            more = {key: given.pop(key) for key in ("ham", "spam", "texts") if key in given}
            options = evolve(reading, labelled=labelled, lines=given.pop("lines", False))
            return function(Inputs(data, options, **more), **given)

        return gathered

    return _all(click.argument("data", nargs=-1), *own, reading, gather)


def _log_odds(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    from classifier import thresholds

    return None if text is None else thresholds.parse_odds(text)


def load_model(path: str | None, store: str | None, name: str | None = None) -> Classifier:
    """The model that -m or --store names, read by the classifier that -c names, if any."""
    if path is not None and store is None:
        return registry.load(path, name)
    if path is None and store is not None:
        from classifier import mail

        return mail.load_model(store)
    raise click.UsageError("Name one model, with -m MODEL or --store DIR.")


reading = _all(
    click.option("--label", metavar="COLUMN", help="The column of labels, by name or number."),
    click.option(
        "--column",
        "columns",
        metavar="COLUMN",
        multiple=True,
        help="A column to classify by; repeatable.",
    ),
    click.option(
        "--header", metavar="ROW", type=click.IntRange(0), help="The header's row, or 0 for none."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or a key in JSON."),
    click.option("--encoding", metavar="NAME", help="The encoding of text files."),
    click.option(
        "--spam-label", metavar="LABEL", help="The label that means spam, unless spam or 1."
    ),
    _gather_reading,
)
labelled_inputs = _inputs(
    True,
    click.option("--ham", metavar="PATH", multiple=True, help="A file or folder of ham."),
    click.option("--spam", metavar="PATH", multiple=True, help="A file or folder of spam."),
)
unlabelled_inputs = _inputs(
    False,
    click.option("--text", "texts", metavar="TEXT", multiple=True, help="A text to classify."),
    click.option("--lines", is_flag=True, help="Take each line of a text file for one input."),
)
model = _all(
    click.option("-m", "--model", "model_path", metavar="MODEL", help="A saved model."),
    click.option("--store", metavar="DIR", help="A mail store, whose model stands in for -m."),
)
plugin = click.option(
    "-c", "--classifier", "name", metavar="FILE.py", help="The plugin of your own that saved MODEL."
)
assignments = click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    help="A setting; 'classifier list' shows them.",
)
training = _all(
    click.option(
        "-c",
        "--classifier",
        "name",
        metavar="NAME",
        help="A name, or a plugin's FILE.py.  [default: ngram for text, cart for numbers]",
    ),
    assignments,
)
shuffle = click.option(
    "--shuffle",
    metavar="SEED",
    type=int,
    help="Shuffle the examples first.  [default: only if they are grouped by label]",
)
threshold = click.option(
    "--threshold", metavar="ODDS", callback=_log_odds, help="Call it spam above these odds."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
plot = click.option("--plot", metavar="FILE", help="Draw the results to a .png, .svg or .pdf file.")
mistakes = click.option(
    "--mistakes", is_flag=True, help="Also print each input that was got wrong."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
