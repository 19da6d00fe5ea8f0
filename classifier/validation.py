"""The checks that every classifier makes of its arguments."""

from __future__ import annotations

from collections.abc import Sequence, Sized

from classifier.core.classifiable import Classifiable
from classifier.errors import IllegalArgumentException


def check_lists(data: Sized | None, labels: Sized | None) -> None:
    """Raise IllegalArgumentException unless there is one label a point, and at least one."""
    if data is None or labels is None:
        raise IllegalArgumentException("expected a list of points and a list of labels, not None")
    if len(data) != len(labels):
        raise IllegalArgumentException(f"got {len(data)} points but {len(labels)} labels")
    if len(data) == 0:
        raise IllegalArgumentException("got no data; give at least one labelled point")


def check_training(
    data: Sequence[object],
    results: Sequence[str],
    accepts: tuple[type, ...] = (object,),
    *,
    min_labels: int = 2,
    prepared: type | None = None,
) -> list[str]:
    """The distinct labels, sorted. Raises IllegalArgumentException if the data cannot train.

    `prepared` is the type that the classifier's own `prepare` gives, if that is no data point.
    """
    check_lists(data, results)
    for kind in {type(point) for point in data if type(point) is not prepared}:
        if not issubclass(kind, accepts):
            wanted = " or ".join(each.__name__ for each in accepts)
            raise IllegalArgumentException(
                f"this classifier trains on {wanted} data, not {kind.__name__}; choose another"
            )
        if not issubclass(kind, Classifiable):
            raise IllegalArgumentException(
                f"a {kind.__name__} is not Classifiable; wrap text in Email and numbers in Row"
            )
    if not all(isinstance(label, str) for label in results):
        raise IllegalArgumentException("every label must be a string")
    labels = sorted(set(results))
    if len(labels) < min_labels:
        raise IllegalArgumentException(
            f"every example is labelled {labels[0]!r}; add examples of another label"
        )
    return labels


def describe(point: object) -> str:
    """A point's kind and features, for an error message."""
    if not isinstance(point, Classifiable):
        return f"a {type(point).__name__}, which is not Classifiable"
    return f"{type(point).__name__} data ({', '.join(sorted(point.getFeatures()))})"
