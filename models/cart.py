"""The better tree: scikit-learn chooses each split on all the data under it, then prunes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TextIO

import numpy as np
from numpy.typing import NDArray

from classifier import extras, folds
from classifier.core.classifiable import Classifiable
from classifier.core.email import WORD_PERCENT, Email
from classifier.core.row import Row
from classifier.core.split import Split
from classifier.core.treefile import Entry
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException
from classifier.validation import check_training
from models.tree import ClassificationTree

# The customary number for cross-validation.
FOLDS = 5
# Cost-complexity pruning's alphas: the prices of a leaf that are tried, in Gini impurity.
PRICES = np.concatenate([[0.0], np.geomspace(1e-5, 0.1, 41)])


class Cart(ClassificationTree):
    """A pruned tree with every split chosen on all the data under it. Saves as a plain tree."""

    accepts = (Email, Row, Weather)

    def __init__(self, data: Sequence[Classifiable], results: Sequence[str]) -> None:
        """Train. Raises IllegalArgumentException on data that cannot, or without scikit-learn."""
        labels = check_training(data, results, self.accepts, min_labels=1)
        extras.require("sklearn", "training a cart")
        features, table = _tabulate(data)
        targets = np.array([labels.index(label) for label in results])
        if not features:
            self._build([labels[np.bincount(targets).argmax()]])
            return
        tree = _grow(table, targets, _best_price(table, targets)).tree_
        self._build(list(_entries(tree, features, labels)))

    @classmethod
    def load(cls, stream: TextIO) -> Self:
        model = cls.__new__(cls)
        ClassificationTree.__init__(model, stream)
        return model


def _tabulate(data: Sequence[Classifiable]) -> tuple[list[str], Any]:
    """The features' names, and a table with a column for each: sparse for mail."""
    from sklearn.feature_extraction import DictVectorizer

    if len({frozenset(point.getFeatures()) for point in data}) > 1:
        raise IllegalArgumentException("a cart needs the same features in every point")
    rows = [{name: point.get(name) for name in _filled_features(point)} for point in data]
    if not any(rows):
        return [], None
    vectorizer = DictVectorizer(sparse=isinstance(data[0], Email))
    table = vectorizer.fit_transform(rows)
    if abs(table).max() > np.finfo(np.float32).max:
        raise IllegalArgumentException("a cart takes numbers up to 3e38; scale the larger ones")
    if vectorizer.sparse:
        table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    return vectorizer.feature_names_, table.astype(np.float32)


def _filled_features(point: Classifiable) -> list[str]:
    if isinstance(point, Email):
        return [WORD_PERCENT + word for word in point.counts]
    return list(point.getFeatures())


def _grow(table: Any, targets: NDArray[np.int_], price: float = 0.0) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(random_state=0, ccp_alpha=price).fit(table, targets)


def _best_price(table: Any, targets: NDArray[np.int_]) -> float:
    """The highest price of a leaf among those with the fewest cross-validated errors."""
    if len(targets) < 2 * FOLDS:
        return 0.0
    order = np.random.RandomState(0).permutation(len(targets))
    dealt = np.array(folds.stratified(targets.tolist(), order.tolist(), FOLDS))

    def errors_in(fold: int) -> NDArray[np.float64]:
        held = dealt == fold
        return _pruned_errors(_grow(table[~held], targets[~held]), table[held], targets[held])

    with ThreadPoolExecutor() as threads:  # scikit-learn grows a tree without Python's lock.
        errors = np.sum(list(threads.map(errors_in, range(FOLDS))), axis=0)
    return float(PRICES[errors == errors.min()][-1])


def _pruned_errors(model: Any, table: Any, targets: NDArray[np.int_]) -> NDArray[np.float64]:
    """The errors on held-out data at each price, from one tree: no need to grow one for each."""
    tree, visits = model.tree_, model.decision_path(table).tocoo()
    guesses = model.classes_[tree.value[:, 0].argmax(axis=1)]
    wrong = np.bincount(visits.col, guesses[visits.col] != targets[visits.row], tree.node_count)
    impurity = tree.impurity * tree.n_node_samples / tree.n_node_samples[0]
    costs = impurity[:, None] + PRICES
    errors = np.repeat(wrong[:, None].astype(float), len(PRICES), axis=1)
    lefts, rights = tree.children_left, tree.children_right
    for node in np.flatnonzero(lefts >= 0)[::-1]:  # Children come after their parents.
        split_cost = costs[lefts[node]] + costs[rights[node]]
        kept = split_cost < costs[node]
        costs[node, kept] = split_cost[kept]
        errors[node, kept] = (errors[lefts[node]] + errors[rights[node]])[kept]
    return np.asarray(errors[0])


def _entries(tree: Any, features: list[str], labels: list[str]) -> Iterator[Entry]:
    waiting = [0]
    while waiting:
        node = waiting.pop()
        if tree.children_left[node] < 0:
            yield labels[tree.value[node, 0].argmax()]
        else:
            yield Split(features[tree.feature[node]], strict_threshold(tree.threshold[node]))
            waiting += [tree.children_right[node], tree.children_left[node]]


def strict_threshold(threshold: float) -> float:
    """The `t` for which `x < t` is just what scikit-learn's `float32(x) <= threshold` is."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    halfway = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return math.nextafter(halfway, math.inf) if np.float32(halfway) == below else halfway
