"""The pages. Each reads its form, calls an experiment, and hands the result to its template."""

import secrets
from collections.abc import Mapping
from typing import TypeVar

from flask import Blueprint, current_app, render_template, request

from classifier import thresholds
from classifier.errors import IllegalArgumentException
from classifier.generator import samples
from classifier.lab import counts
from classifier.lab.lab_data import LabData
from classifier.lab.reading import Reading
from classifier.lab.sets import Mail, Trial
from classifier.lab.texts import Passage

# Enough to move the demo filter's verdicts at first sight.
POISON_SPAMS = 1000
FIRST_SET = "First Data Set"
# The set that the demo filter gets right until it is poisoned.
POISON_SET = "Second Data Set"
# In characters. Numbers, names and padding words are short.
MAX_FIELD = 2000
# The number of different seeds, so that each is short enough to copy into a report.
SEEDS = 100_000

blueprint = Blueprint("lab", __name__)
_T = TypeVar("_T")


@blueprint.route("/", methods=["GET", "POST"])
def data_sets() -> str:
    ratio, mails = _lab().ratio, _mails(FIRST_SET)
    odds = _threshold(ratio, mails)
    return render(trial=Trial.run(ratio, mails, thresholds.parse_odds(odds)), threshold=odds)


@blueprint.route("/text", methods=["GET", "POST"])
def own_text() -> str:
    if request.method != "POST":
        return render()
    name = _field("classifier") or next(iter(_lab().classifiers))
    chosen = _pick(_lab().classifiers, name, "classifier")
    reading = Reading.of(chosen.model, request.form.get("text", ""))
    return render(name=name, chosen=chosen, reading=reading)


@blueprint.route("/poisoning", methods=["GET", "POST"])
def poisoning() -> str:
    ratio, mails = _lab().ratio, _mails(POISON_SET)
    spams = 0 if _field("clean") else _number("spams", "the number of spams", POISON_SPAMS) or 0
    poisoned = counts.poison(ratio, spams, _field("padding", counts.PADDING))
    odds = _threshold(poisoned, mails)
    before, after = (Trial.run(m, mails, thresholds.parse_odds(odds)) for m in (ratio, poisoned))
    return render(before=before, after=after, poisoned=poisoned, spams=spams, threshold=odds)


@blueprint.route("/generator", methods=["GET", "POST"])
def generator() -> str:
    if request.method != "POST":
        return render()
    texts = {name: _pick(_lab().samples, name, "sample") for name in request.form.getlist("sample")}
    if request.form.get("text", "").strip():
        texts["your pasted text"] = request.form["text"]
    for number, upload in enumerate(filter(None, request.files.getlist("upload")), 1):
        name = str(upload.filename)
        try:
            texts[f"{name} (upload {number})"] = samples.read_stream(upload.stream, name)
        except IllegalArgumentException as error:
            raise IllegalArgumentException(f"save {name} as plain text (.txt) first") from error
    k, style = _number("k", "k"), _field("style", "word")
    k = 2 if k is None else k
    seed = _seed("seed") if _field("seed") or _field("fresh") else _seed("drawn")
    passage = Passage.write(texts, style, k, _number("length", "the length"), seed)
    return render(passage=passage, sources=list(texts), k=k, style=style, seed=seed)


@blueprint.route("/paper", methods=["GET", "POST"])
def paper() -> str:
    if request.method != "POST":
        return render()
    author, seed = _field("author"), secrets.randbelow(SEEDS) if _field("fresh") else _seed("seed")
    text = _lab().paper.generate(seed, {"author": author} if author else {})
    return render(text=text, seed=seed)


def render(**values: object) -> str:
    """The template that is named after the current page."""
    page = str(request.endpoint).removeprefix("lab.")
    return render_template(f"{page}.html", **values)


def _lab() -> LabData:
    data: LabData = current_app.extensions["lab"]
    return data


def _mails(usual: str) -> list[Mail]:
    return _pick(_lab().mails, _field("set", usual), "data set")


def _threshold(model: counts.Counts, mails: list[Mail]) -> str:
    """The threshold that a button finds, else the typed one, else the filter's own."""
    if goal := _field("find"):
        found = Trial.run(model, mails, 0.0)
        return _pick({"spam": found.catch_all_spam, "ham": found.lose_no_ham}, goal, "goal").odds
    return _field("threshold") or _lab().threshold


def _seed(name: str) -> int:
    """The seed in this field, or a random one if it is empty."""
    seed = _number(name, "the seed")
    return secrets.randbelow(SEEDS) if seed is None else seed


def _field(name: str, default: str = "") -> str:
    text = request.values.get(name, default).strip()
    if len(text) > MAX_FIELD:
        raise IllegalArgumentException(f"the {name} can have at most {MAX_FIELD:,} characters")
    return text


def _number(name: str, called: str, at_first: int | str = "") -> int | None:
    """The field's whole number: None if it is empty, and `at_first` before the form is sent."""
    text = thresholds.ungrouped(_field(name, str(at_first)))
    try:
        return int(text) if text else None
    except ValueError as error:
        raise IllegalArgumentException(f"{called} must be a whole number, in digits") from error


def _pick(options: Mapping[str, _T], name: str, kind: str) -> _T:
    if name not in options:
        raise IllegalArgumentException(f"there is no such {kind}; choose from {', '.join(options)}")
    return options[name]
