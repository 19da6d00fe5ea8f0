"""Any registered classifier, or any saved model, as a scikit-learn estimator."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from classifier import drawing, files, modelfile, registry, settings
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import WORD_PERCENT, Email
from classifier.core.split import Split
from classifier.errors import IllegalArgumentException
from classifier.labels import listed
from classifier.modelfile import Columns
from classifier.sklearn import arrays


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The classifier of that name, with its settings as parameters.

    `X` holds texts (a list, or one or more columns), a table of numbers, or Classifiable points.
    After `fit`, `model_` is the trained classifier.
    """

    def __init__(self, name: str = "ngram", **chosen: Any) -> None:
        self.name = name
        self._chosen = chosen

    @classmethod
    def load(
        cls, path: files.PathLike, classes: Sequence[Any] | None = None, name: str | None = None
    ) -> Self:
        """A fitted estimator of the model saved in a file.

        Its labels are strings, unless `classes` lists them in another type, such as `[0, 1]`.
        `name` is the file of a plugin that saved it, as for `registry.load`.
        Raises IllegalArgumentException if `classes` are not the model's labels.
        """
        model = registry.load(path, name)
        with files.find(path).open(encoding="utf-8-sig") as file:
            header = modelfile.parse_header(file.readline())
        labels, columns, width = _of_model(model) if header else _of_tree(model)
        if classes is None and not labels:
            raise IllegalArgumentException(f"{path}: name this model's labels with classes=")
        if classes is not None and not set(labels) <= set(map(_label, classes)):
            raise IllegalArgumentException(f"{path}: the model's labels are {listed(labels)}")
        estimator = cls(name or (header[0] if header else "tree"))
        estimator._adopt(model, np.unique(labels if classes is None else classes), columns, width)
        return estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"name": self.name, **self._chosen}

    def set_params(self, **params: Any) -> Self:
        self.name = params.pop("name", self.name)
        self._chosen = {**self._chosen, **params}
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Train. Raises IllegalArgumentException on an unknown setting or unsuitable data."""
        targets = column_or_1d(y, warn=True)
        check_classification_targets(targets)
        trainer = settings.bind(registry.get(self.name), self._chosen)
        columns, width = arrays.describe(X), arrays.cells(X).shape[1]
        model = trainer(arrays.points(X, columns, width), list(map(_label, targets)))
        modelfile.remember(model, columns if columns.features else None)
        self._adopt(model, np.unique(targets), columns, width)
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

    def _adopt(
        self, model: Classifier, classes: NDArray[Any], columns: Columns, width: int | None
    ) -> None:
        self.model_, self.classes_, self._columns = model, classes, columns
        self.n_features_in_ = width
        self.__dict__.pop("feature_names_in_", None)
        if columns.features:
            self.feature_names_in_ = np.array(columns.features, dtype=object)

    def _points(self, X: Any) -> list[Classifiable]:
        return arrays.points(X, self._columns, self.n_features_in_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        is_for_text = self.name in registry.names() and registry.get(self.name).accepts == (Email,)
        tags.input_tags.string = True
        tags.input_tags.one_d_array = is_for_text
        tags.input_tags.two_d_array = tags.input_tags.sparse = not is_for_text
        return tags


def _label(value: Any) -> str:
    """A target as a label. True and 1.0 become 1, which means spam."""
    return str(value) if isinstance(value, str) else str(int(value))


def _of_model(model: Classifier) -> tuple[list[str], Columns, int | None]:
    """A loaded model's labels, if its scores show them, its columns, and their number."""
    is_text = model.canClassify(Email(""))
    columns = modelfile.columns_of(model) or Columns((), None, "text" if is_text else "numbers")
    labels = sorted(model.scores(Email(""))) if is_text else []
    width = len(columns.features) or (1 if is_text else None)
    return labels if len(labels) > 1 else [], columns, width


def _of_tree(model: Classifier) -> tuple[list[str], Columns, int | None]:
    """As `_of_model`. A tree's file names the columns that it asks about, but not their order."""
    entries = drawing.entries(model)
    labels = sorted({entry for entry in entries if isinstance(entry, str)})
    features = sorted({entry.feature for entry in entries if isinstance(entry, Split)})
    if all(feature.startswith(WORD_PERCENT) for feature in features):
        return labels, Columns((), None, "text"), 1
    is_of_an_array = all(re.fullmatch(r"x\d+", feature) for feature in features)
    return labels, Columns(() if is_of_an_array else tuple(features), None, "numbers"), None
