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
from classifier.lab.sets import Mail, Trial
from classifier.lab.texts import Passage

# Enough to move the demo filter's verdicts at first sight.
POISON_SPAMS = 1000
# The set that the demo filter gets right until it is poisoned.
POISON_SET = "Second Data Set"
# In characters. Numbers, names and padding words are short.
MAX_FIELD = 2000
# The number of different seeds, so that each is short enough to copy into a report.
SEEDS = 100_000

blueprint = Blueprint("lab", __name__)
_T = TypeVar("_T")


@blueprint.get("/")
def data_sets() -> str:
    odds = _threshold()
    if goal := _field("find"):
        found = Trial.run(_lab().ratio, _mails(), 0.0)
        odds = _pick({"spam": found.catch_all_spam, "ham": found.lose_no_ham}, goal, "goal").odds
    trial = Trial.run(_lab().ratio, _mails(), thresholds.parse_odds(odds))
    return render(trial=trial, threshold=odds)


@blueprint.route("/text", methods=["GET", "POST"])
def own_text() -> str:
    if request.method != "POST":
        return render()
    name = _field("classifier") or next(iter(_lab().classifiers))
    chosen = _pick(_lab().classifiers, name, "classifier")
    return render(name=name, chosen=chosen, reading=chosen.read(request.form.get("text", "")))


@blueprint.get("/poisoning")
def poisoning() -> str:
    ratio, threshold = _lab().ratio, thresholds.parse_odds(_threshold())
    spams = _number("spams", "the number of spams")
    spams = POISON_SPAMS if spams is None else spams
    poisoned = counts.poison(ratio, spams, _field("padding", counts.PADDING))
    before, after = (Trial.run(model, _mails(POISON_SET), threshold) for model in (ratio, poisoned))
    return render(before=before, after=after, poisoned=poisoned)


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
    k, style, seed = _number("k", "k"), _field("style", "word"), _seed()
    k = 2 if k is None else k
    passage = Passage.write(texts, style, k, _number("length", "the length"), seed)
    return render(passage=passage, sources=list(texts), k=k, style=style, seed=seed)


@blueprint.route("/paper", methods=["GET", "POST"])
def paper() -> str:
    if request.method != "POST":
        return render()
    author, seed = _field("author"), _seed()
    text = _lab().paper.generate(seed, {"author": author} if author else {})
    return render(blocks=text.split("\n\n"), seed=seed)


def render(**values: object) -> str:
    """The template that is named after the current page."""
    page = str(request.endpoint).removeprefix("lab.")
    return render_template(f"{page}.html", **values)


def _lab() -> LabData:
    materials: LabData = current_app.extensions["lab"]
    return materials


def _mails(usual: str = "First Data Set") -> list[Mail]:
    return _pick(_lab().mails, _field("set", usual), "data set")


def _threshold() -> str:
    return _field("threshold") or _lab().threshold


def _seed() -> int:
    seed = _number("seed", "the seed")
    return secrets.randbelow(SEEDS) if seed is None else seed


def _field(name: str, default: str = "") -> str:
    text = request.values.get(name, default).strip()
    if len(text) > MAX_FIELD:
        raise IllegalArgumentException(f"the {name} can have at most {MAX_FIELD:,} characters")
    return text


def _number(name: str, called: str) -> int | None:
    text = _field(name)
    try:
        return int(text) if text else None
    except ValueError as error:
        raise IllegalArgumentException(f"{called} must be a whole number, in digits") from error


def _pick(options: Mapping[str, _T], name: str, kind: str) -> _T:
    if name not in options:
        raise IllegalArgumentException(f"there is no such {kind}; choose from {', '.join(options)}")
    return options[name]
