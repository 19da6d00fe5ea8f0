"""Any registered classifier as a scikit-learn estimator."""

from __future__ import annotations

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from classifier import extras, registry, settings
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.row import Row
from classifier.errors import IllegalArgumentException

extras.require("sklearn", "classifier.sklearn")

from scipy.sparse import issparse
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The classifier of that name, with its settings as parameters.

    `X` holds texts (a list or one column), a table of numbers, or Classifiable points.
    After `fit`, `model_` is the trained classifier.
    """

    def __init__(self, name: str = "ngram", **chosen: Any) -> None:
        self.name = name
        self._chosen = chosen

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"name": self.name, **self._chosen}

    def set_params(self, **params: Any) -> Self:
        self.name = params.pop("name", self.name)
        self._chosen = {**self._chosen, **params}
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Train. Raises IllegalArgumentException on an unknown setting or unsuitable data."""
        targets = column_or_1d(y)
        check_classification_targets(targets)
        self.classes_ = np.unique(targets)
        trainer = settings.bind(registry.get(self.name), self._chosen)
        self.n_features_in_ = _cells(X).shape[1]
        self.columns_ = getattr(X, "columns", [f"x{n}" for n in range(self.n_features_in_)])
        self.model_ = trainer(self._points(X), list(map(_label, targets)))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        position = {_label(value): index for index, value in enumerate(self.classes_)}
        labels = self.model_.classify_many(self._points(X))
        return np.asarray(self.classes_[[position[label] for label in labels]])

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """One column for each of `classes_`. A model with no scores is sure of its label."""
        check_is_fitted(self)
        labels = list(map(_label, self.classes_))
        scores = self.model_.scores_many(self._points(X))
        table = np.array([[each.get(label, -np.inf) for label in labels] for each in scores])
        return np.asarray(log_softmax(table.reshape(-1, len(labels)), axis=1))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return np.exp(self.predict_log_proba(X))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Log odds of the second class, or with more classes, log probabilities."""
        logs = np.maximum(self.predict_log_proba(X), -1e300)
        return np.asarray(logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs)

    def _points(self, X: Any) -> list[Classifiable]:
        cells = _cells(X)
        if cells.shape[1] != self.n_features_in_:
            raise IllegalArgumentException(
                f"X has {cells.shape[1]} columns, but had {self.n_features_in_} in training"
            )
        if cells.shape[1] == 1 and not all(isinstance(cell, Real) for cell in cells[:, 0]):
            return [_text(cell, row) for row, cell in enumerate(cells[:, 0])]
        names = list(map(str, getattr(X, "columns", self.columns_)))
        try:
            return [Row(dict(zip(names, row, strict=True))) for row in cells]
        except IllegalArgumentException as error:
            raise IllegalArgumentException(f"{error}; for text, pass only its column") from error

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


def _label(value: Any) -> str:
    """A target as a label. True and 1.0 become 1, which means spam."""
    return value if isinstance(value, str) else str(int(value))


def _cells(table: Any) -> NDArray[Any]:
    cells = np.asarray(table.toarray() if issparse(table) else table, dtype=object)
    if cells.ndim not in (1, 2):
        raise IllegalArgumentException("expected a list or a table of inputs, not a single one")
    return cells.reshape(-1, 1) if cells.ndim == 1 else cells


def _text(cell: object, row: int) -> Classifiable:
    if isinstance(cell, str):
        return Email(cell)
    if not isinstance(cell, Classifiable):
        raise IllegalArgumentException(
            f"row {row} holds {cell!r}, not a text; read with keep_default_na=False, or fillna('')"
        )
    return cell
