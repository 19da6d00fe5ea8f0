"""The lab as a WSGI application."""

import mimetypes

from flask import Flask, render_template
from werkzeug.exceptions import HTTPException, SecurityError

from classifier import files
from classifier.core.base import Classifier
from classifier.errors import IllegalArgumentException
from classifier.lab import counts, display, pages, texts
from classifier.lab.lab_data import LabData
from classifier.thresholds import format_odds
from classifier.web import guard


def create_app(model: Classifier | None = None, folder: files.PathLike | None = None) -> Flask:
    """The lab, with a model and a folder of sample texts of your own if given.

    Raises OSError or IllegalArgumentException if either cannot be used.
    """
    # Windows takes these from its registry, where they are often wrong, and browsers insist.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    lab = app.extensions["lab"] = LabData.load(model, folder)
    scores = (lab.ratio.log_score(mail.email) for mails in lab.mails.values() for mail in mails)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        odds=display.odds,
        exact_odds=display.exact_odds,
        plain_odds=format_odds,
        shade=display.shade,
    )
    app.jinja_env.tests.update(counts=lambda model: isinstance(model, counts.Counts))
    app.jinja_env.globals.update(
        lab=lab,
        axis=display.Axis.around(scores),
        colour=counts.colour,
        percents=display.percents,
        stretches=display.stretches,
        Slider=display.Slider,
        PADDING=counts.PADDING,
        FIRST_SET=pages.FIRST_SET,
        POISON_SET=pages.POISON_SET,
        MAX_K=texts.MAX_K,
        MAX_LENGTH=texts.MAX_LENGTH,
        MAX_BYTES=guard.MAX_BYTES,
        TOO_LARGE=guard.TOO_LARGE,
    )
    guard.protect(app)
    app.register_blueprint(pages.blueprint)
    app.register_error_handler(IllegalArgumentException, _mistake)
    app.register_error_handler(HTTPException, _refusal)
    return app


def _mistake(error: IllegalArgumentException) -> tuple[str, int]:
    return pages.render(error=f"Not done: {error.problem}."), 400


def _refusal(error: HTTPException) -> HTTPException | tuple[str, int]:
    if isinstance(error, SecurityError):
        return error  # Under a foreign host name, not even the lab's menu is shown.
    return render_template(
        "base.html", title=error.name, error=guard.reason(error)
    ), error.code or 500
