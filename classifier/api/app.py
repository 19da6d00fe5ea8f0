"""The API as a WSGI application."""

import json
from typing import Any

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from classifier import bulk, modelfile, scores
from classifier.api import inputs
from classifier.core.base import Classifier
from classifier.core.row import finite
from classifier.errors import IllegalArgumentException
from classifier.web import guard

_USAGE = 'POST JSON such as {"text": "Hello"} to /classify'


def create_app(model: Classifier) -> Flask:
    """An app that answers `POST /classify` with the model, and `GET /` with what it takes."""
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    @app.get("/")
    def describe() -> Response:
        columns = modelfile.columns_of(model)
        return jsonify(
            usage=_USAGE,
            kind="text" if inputs.takes_text(model) else "numbers",
            columns=columns.features if columns else [],
            limits={"bytes": guard.MAX_BYTES, "inputs": inputs.MAX_BATCH},
        )

    @app.post("/classify")
    def classify() -> Response:
        body = _parse(request.get_data())
        records = inputs.records(model, body if isinstance(body, list) else [body])
        answers = list(map(_answer, bulk.predict(model, records)))
        return jsonify(answers if isinstance(body, list) else answers[0])

    guard.protect(app)
    app.register_error_handler(IllegalArgumentException, _mistake)
    app.register_error_handler(HTTPException, _refusal)
    return app


def _parse(data: bytes) -> Any:
    """The body as JSON, whatever content type it came under. NaN and infinity are refused."""
    try:
        return json.loads(data, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError) as error:
        raise IllegalArgumentException(f"the body is not JSON ({error}); {_USAGE}") from error


def _answer(prediction: bulk.Prediction) -> dict[str, object]:
    passed = {} if prediction.record.id is None else {"id": prediction.record.id}
    return passed | {
        "label": prediction.label,
        "probability": prediction.probability,
        "scores": scores.finite(prediction.scores),
    }


def _mistake(error: IllegalArgumentException) -> tuple[Response, int]:
    return jsonify(error=error.problem), 400


def _refusal(error: HTTPException) -> tuple[Response, int, list[tuple[str, str]]]:
    is_lost = isinstance(error, NotFound | MethodNotAllowed)
    allowed = [header for header in error.get_headers() if header[0] == "Allow"]
    return jsonify(error=_USAGE if is_lost else guard.reason(error)), error.code or 500, allowed
