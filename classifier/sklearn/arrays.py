"""Lists, arrays and data frames as data points, for the scikit-learn estimator."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import check_array

from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.row import Row
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException
from classifier.labels import listed
from classifier.modelfile import Columns
from classifier.readers.tables.numbers import is_number


def cells(table: Any) -> NDArray[Any]:
    """The table as a two-dimensional array. A list of texts or points is one column."""
    if issparse(table):
        table = table.toarray()
    array = np.asarray(table, dtype=object if isinstance(table, list | tuple) else None)
    if array.ndim not in (1, 2):
        raise IllegalArgumentException("expected a list or a table of inputs, not a single one")
    if array.ndim == 1 and len(array) and all(isinstance(cell, Real) for cell in array):
        raise IllegalArgumentException(
            "a list of numbers could be one row or one column. "
            "Reshape your data with reshape(1, -1) or reshape(-1, 1)"
        )
    return array.reshape(-1, 1) if array.ndim == 1 else array


def names(table: Any) -> tuple[str, ...]:
    """A data frame's column names. Anything else has none."""
    return tuple(map(str, getattr(table, "columns", ())))


def describe(table: Any) -> Columns:
    """The names of a training table's columns, and whether they hold text or numbers."""
    array, features = cells(table), names(table)
    if len(set(features)) < len(features):
        raise IllegalArgumentException("two columns of X have the same name; rename one")
    if array.dtype.kind not in "OUT":
        is_text = False
    elif array.shape[1] == 1:
        is_text = any(isinstance(cell, str | Classifiable) for cell in array.flat)
    else:
        is_text = any(isinstance(cell, str) and not is_number(cell) for cell in array.flat)
    return Columns(features, None, "text" if is_text else "numbers")


def points(table: Any, columns: Columns, width: int | None) -> list[Classifiable]:
    """The table's rows, for a model that was trained on those columns.

    They are found by name where both sides have names. Otherwise they are taken in order, and
    there must be `width` of them, if that is known. One column of text is always fine.
    """
    array, given = cells(table), names(table)
    if columns.kind == "text" and array.shape[1] == 1:
        return [_text(row, number) for number, row in enumerate(array.tolist())]
    if columns.features and (given or width is None):
        if (positions := columns.pick(given)) is None:
            raise IllegalArgumentException(
                f"the model needs a frame with the columns {listed(columns.features)}, "
                f"but X has {listed(given) or 'no column names'}"
            )
        array = array[:, positions]
    elif width is not None and array.shape[1] != width:
        raise IllegalArgumentException(
            f"X has {array.shape[1]} features, but Estimator is expecting {width} features as input"
        )
    if columns.kind == "text":
        return [_text(row, number) for number, row in enumerate(array.tolist())]
    return _numbers(array, columns)


def _text(row: Sequence[object], number: int) -> Classifiable:
    if len(row) == 1 and not isinstance(row[0], str) and isinstance(row[0], Classifiable):
        return row[0]
    for cell in row:
        if not isinstance(cell, str):
            raise IllegalArgumentException(
                f"row {number} holds {cell!r}, not a text; pass only the columns of text, "
                "and read them with keep_default_na=False, or fillna('')"
            )
    return Email("\n".join(map(str, row)))


def _numbers(array: NDArray[Any], columns: Columns) -> list[Classifiable]:
    try:
        rows = check_array(array, dtype="numeric" if array.dtype.kind == "c" else float).tolist()
    except ValueError as error:
        raise IllegalArgumentException(str(error).splitlines()[0]) from error
    if columns.kind == "weather":
        return [Weather(*row) for row in rows]
    features = columns.features or [f"x{number}" for number in range(array.shape[1])]
    return [Row(dict(zip(features, row, strict=True))) for row in rows]
