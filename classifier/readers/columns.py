"""Choosing a table's label column, and the columns to classify by."""

import re
from collections.abc import Sequence

from attrs import frozen

from classifier.errors import IllegalArgumentException
from classifier.readers import names, numbers
from classifier.readers.record import Options
from classifier.readers.table import Table

# A column with more different values than this is no label.
_MAX_LABELS = 50
# So few rows that no value need repeat.
_TINY = 6
# Mean words a cell that make a column prose: on its own, and beside several columns of numbers.
_PROSE, _LONG_PROSE = 3, 8
_SEVERAL = 3
# Chinese, Japanese and Thai have no spaces; two characters count for a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3000-\u9fff]{1,2}|[^\s\u0e00-\u0e7f\u3000-\u9fff]+")


@frozen
class Column:
    """What a sample of a column's cells is like."""

    index: int
    title: str
    #: The name as `names.key` spells it. Empty if it has none.
    key: str
    filled: int
    values: frozenset[str]
    numeric: bool
    words: float
    is_row_number: bool

    @property
    def is_categorical(self) -> bool:
        """Whether a few short values repeat down the column."""
        few = len(self.values) <= min(_MAX_LABELS, max(self.filled / 2, 2))
        short = all(len(value) <= names.MAX_LABEL_LENGTH for value in self.values)
        measured = self.numeric and any(re.search(r"[.,]0*[1-9]", value) for value in self.values)
        return bool(self.values) and few and short and not measured and not self.is_row_number


@frozen
class Choice:
    """The columns to read. `kind` is "text", "weather" or "numbers"."""

    label: Column | None
    kind: str
    features: list[Column]


def choose(table: Table, options: Options) -> Choice:
    """Raises IllegalArgumentException, naming the flag that settles it, where it is unclear."""
    # In a file sorted by label, the first rows do not show which column varies like one.
    named = options.label or any(names.key(name) in names.LABEL for name in table.header)
    sample = table.sample(spread=options.needs_labels and not named)
    columns = [_profile(table, index, cells) for index, cells in enumerate(sample)]
    by_key = {column.key: column for column in columns}
    features = [_named(table, columns, name) for name in options.columns]
    is_weather = all(key in by_key for key in names.WEATHER)

    label: Column | None
    if options.label:
        label = _named(table, columns, options.label)
    elif is_weather and names.WEATHER_LABEL in by_key:
        label = by_key[names.WEATHER_LABEL]
    else:
        label = _label(table, columns, features, options.needs_labels)
    if options.needs_labels and label in features:
        raise IllegalArgumentException(f"{table.name}: --label and --column name the same column")
    if is_weather and not features:
        return Choice(label, "weather", [by_key[key] for key in names.WEATHER])
    features = features or _features(table, [column for column in columns if column is not label])
    return Choice(label, "numbers" if all(c.numeric for c in features) else "text", features)


def _profile(table: Table, index: int, cells: list[str]) -> Column:
    some = cells[:: len(cells) // 50 + 1]
    words = sum(len(_WORD.findall(cell[:300])) for cell in some) / (len(some) or 1)
    name, numeric = table.header[index], numbers.is_numeric(cells)
    values = frozenset(cell[: 2 * names.MAX_LABEL_LENGTH].casefold() for cell in cells)
    # pandas writes its row numbers under an empty name.
    is_row_number = names.is_row_number(name) if name else numeric and any(table.header)
    return Column(
        index,
        table.title(index),
        names.key(name),
        len(cells),
        values,
        numeric,
        words,
        is_row_number,
    )


def _named(table: Table, columns: list[Column], name: str) -> Column:
    for matches in (
        [column for column in columns if column.title == name.strip()],
        [column for column in columns if column.key and column.key == names.key(name)],
        [column for column in columns if str(column.index + 1) == name.strip()],
    ):
        if len(matches) == 1:
            return matches[0]
    raise IllegalArgumentException(
        f"{table.name}: no one column is named {name!r}; give a number from 1, or one of: "
        + ", ".join(column.title for column in columns)
    )


def _label(table: Table, columns: list[Column], taken: list[Column], needed: bool) -> Column | None:
    free = [column for column in columns if column not in taken]
    found = _label_candidates(free) if len(columns) > 1 else []
    if needed and len(found) != 1:
        raise _unclear(table, "the labels", found or columns, "--label")
    # Where no label is needed, a guess must not take a column from the numbers.
    sure = len(found) == 1 and (needed or not found[0].numeric or found[0].key in names.LABEL)
    return found[0] if sure else None


def _label_candidates(columns: list[Column]) -> list[Column]:
    """The columns that pass the surest test that any of them passes."""
    categorical = [column for column in columns if column.is_categorical]
    varied = [column for column in categorical if len(column.values) > 1]
    has_text = any(_is_text(column) for column in columns if column not in categorical)
    tiny = [c for c in columns if 0 < c.filled <= _TINY and not c.is_row_number and not _is_text(c)]
    return (
        [column for column in columns if column.key in names.LABEL]
        or [c for c in columns if c.values and c.values <= names.HAM_AND_SPAM]
        or [column for column in varied if has_text or not column.numeric]
        or varied
        or [column for column in categorical if not _is_text(column)]
        or [column for column in tiny if not column.numeric]
    )


def _is_text(column: Column) -> bool:
    return not column.numeric and (column.key in names.TEXT or column.words >= _PROSE)


def _features(table: Table, columns: list[Column]) -> list[Column]:
    """The one column of text, or else every column of numbers."""
    columns = [column for column in columns if not column.is_row_number]
    numeric = [column for column in columns if column.numeric]
    others = [c for c in columns if not c.numeric and (c.filled or c.key in names.TEXT)]
    most = max((column.filled for column in others), default=0)
    # A mostly empty column holds remarks, or the spilled ends of texts.
    others = [column for column in others if column.filled >= most / 2 or column.key in names.TEXT]
    prose = [c for c in others if c.words >= (_LONG_PROSE if len(numeric) >= _SEVERAL else _PROSE)]
    longest = max((column.words for column in prose), default=0)
    texts = (
        [column for column in others if column.key in names.TEXT]
        or [column for column in prose if names.TEXT & set(column.key.split())]
        or [column for column in prose if column.words > longest / 3]
        or ([] if numeric else [c for c in others if not c.is_categorical] or others)
    )
    if len(texts) > 1 or not (texts or numeric):
        raise _unclear(table, "the text", texts or columns, "--column")
    return texts or numeric


def _unclear(table: Table, what: str, columns: Sequence[Column], flag: str) -> Exception:
    listed = ", ".join(column.title for column in columns) or "none is left"
    return IllegalArgumentException(
        f"{table.name}: cannot tell which column holds {what} ({listed}); name it with {flag}"
    )
