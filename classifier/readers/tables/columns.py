"""Choosing a table's label column, and the columns to classify by.

Each choice tries its tests from the surest down, and stops at the first that any column passes.
If several pass it, we refuse to guess.
"""

import re
from collections.abc import Sequence

from attrs import frozen

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.record import Options
from classifier.readers.tables import names
from classifier.readers.tables.contents import Contents, Kind
from classifier.readers.tables.table import Table

# So few rows that no label need repeat.
_TINY_TABLE_ROWS = 6
# Mean words a cell: a code has fewer than a phrase, and a label fewer than a sentence.
_PHRASE_WORDS, _SENTENCE_WORDS = 1.5, 5
# A column with this many times the words of another is the text, and the other is not.
_WORDIER_FACTOR = 2.5
# This many columns of numbers may be the data, even beside a column of short phrases.
_MIN_NUMERIC_COLUMNS = 3
_FRACTION = re.compile(r"[.,]0*[1-9]")


@frozen
class Column:
    """A column. `title` is its name, or its number where it has none."""

    index: int
    title: str
    is_id: bool
    cells: Contents


@frozen
class Choice:
    """The columns to read. `kind` is "text", "weather" or "numbers"."""

    label: Column | None
    kind: str
    features: list[Column]


def choose(table: Table, options: Options) -> Choice:
    """Raises IllegalArgumentException, naming the setting that settles it, where it is unclear."""
    columns = _columns(table, options)
    by_key = {names.key(column.title): column for column in columns}
    is_weather = all(key in by_key for key in names.WEATHER)
    features = [_named(table, columns, name) for name in options.columns]

    label: Column | None
    if options.label:
        label = _named(table, columns, options.label)
    elif is_weather and names.WEATHER_LABEL in by_key:
        label = by_key[names.WEATHER_LABEL]
    else:
        label = _label(table, [c for c in columns if c not in features], options.needs_labels)
    if options.needs_labels and label in features:
        raise IllegalArgumentException(
            Advice(
                f"{table.name}: the labels and the data are in the same column",
                "change {} or {}",
                Setting("label"),
                Setting("columns"),
            )
        )

    if is_weather and not features:
        return Choice(label, "weather", [by_key[key] for key in names.WEATHER])
    features = features or _features(table, [column for column in columns if column is not label])
    is_numeric = all(column.cells.kind is Kind.NUMBERS for column in features)
    return Choice(label, "numbers" if is_numeric else "text", features)


def _columns(table: Table, options: Options) -> list[Column]:
    # In a file sorted by label, the first rows do not show which column varies like one.
    named = options.label or any(map(names.is_label, table.header))
    columns = []
    for index, cells in enumerate(table.sample(spread=options.needs_labels and not named)):
        name, contents = table.header[index], Contents.of(cells)
        # pandas writes its row numbers under an empty name.
        is_id = names.is_id(name) if name else contents.kind is Kind.NUMBERS and any(table.header)
        columns.append(Column(index, table.title(index), is_id, contents))
    return columns


def _named(table: Table, columns: list[Column], name: str) -> Column:
    for matches in (
        [column for column in columns if column.title == name.strip()],
        [column for column in columns if names.key(column.title) == names.key(name)],
        [column for column in columns if str(column.index + 1) == name.strip()],
    ):
        if len(matches) == 1:
            return matches[0]
    raise IllegalArgumentException(
        f"{table.name}: no one column is named {name!r}; give a number from 1, or one of: "
        + ", ".join(column.title for column in columns)
    )


def _label(table: Table, columns: list[Column], needed: bool) -> Column | None:
    rows = max((column.cells.filled for column in columns), default=0)
    possible = [c for c in columns if _could_label(c) and c.cells.filled >= rows / 2]
    varied = [c for c in possible if c.cells.repeats and len(c.cells.values) > 1]
    has_text = any(_is_phrases(column) for column in columns if column not in varied)
    worded = [c for c in possible if c.cells.repeats and c.cells.kind is Kind.WORDS]
    fewest_words = min((column.cells.words for column in possible), default=0)
    terse = [column for column in possible if column.cells.words < _PHRASE_WORDS * fewest_words]
    found = (
        [column for column in columns if names.is_label(column.title)]
        or [column for column in possible if column.cells.is_ham_or_spam]
        # Beside a text, a number may be its label. Beside other numbers, words are likelier.
        or (
            varied if has_text else worded if len(columns) > 2 and set(worded) & set(varied) else []
        )
        or [column for column in varied if column in terse]
        or [column for column in terse if column.cells.kind is Kind.WORDS]
        or terse
    )
    is_clear = len(found) == 1 and len(table.header) > 1
    if needed and not is_clear:
        raise _unclear(table, "the labels", found or columns, "label")
    # Where no label is needed, a mere guess must not take a column from the features.
    if is_clear and (needed or names.is_label(found[0].title) or found[0].cells.is_ham_or_spam):
        return found[0]
    return None


def _could_label(column: Column) -> bool:
    cells = column.cells
    if (
        column.is_id
        or names.is_text(column.title)
        or not (cells.repeats or cells.filled <= _TINY_TABLE_ROWS)
    ):
        return False
    if cells.kind is Kind.NUMBERS:
        return not any(map(_FRACTION.search, cells.values))
    return cells.kind is Kind.WORDS and cells.words < _SENTENCE_WORDS


def _is_phrases(column: Column) -> bool:
    """Whether the column could be people's messages."""
    is_wordy = column.cells.words >= (_SENTENCE_WORDS if column.cells.repeats else _PHRASE_WORDS)
    is_message = names.is_text(column.title) or (
        is_wordy and not names.is_proper_name(column.title)
    )
    return column.cells.kind is Kind.WORDS and is_message


def _features(table: Table, columns: list[Column]) -> list[Column]:
    """The one column of text, or else every column of numbers."""
    if len(table.header) == 1:
        return columns
    usable = [column for column in columns if not column.is_id]
    numeric = [column for column in usable if column.cells.kind is Kind.NUMBERS]
    worded = [column for column in usable if column.cells.kind is Kind.WORDS]
    # A mostly empty column holds remarks, or the spilled ends of texts.
    most = max((column.cells.filled for column in worded), default=0)
    worded = [column for column in worded if column.cells.filled >= most / 2]
    phrases = _wordiest([column for column in worded if _is_phrases(column)])
    named = [column for column in worded if names.is_text(column.title)]

    if named and (len(named) > 1 or named[0] in phrases):
        texts = [column for column in named if column in phrases] or named
    elif named:
        texts = named + phrases  # The name says one thing, and the contents another.
    elif (
        len(numeric) >= _MIN_NUMERIC_COLUMNS
        and phrases
        and phrases[0].cells.words < _SENTENCE_WORDS
    ):
        texts = phrases + numeric
    elif phrases or not numeric:
        distinct = [column for column in worded if not column.cells.repeats]
        texts = (
            phrases
            or _wordiest(distinct or worded)
            or [c for c in usable if names.is_text(c.title)]
        )
    else:
        return numeric
    if len(texts) != 1:
        raise _unclear(table, "what to classify", texts or columns, "columns")
    return texts


def _wordiest(columns: list[Column]) -> list[Column]:
    most = max((column.cells.words for column in columns), default=0)
    return [column for column in columns if column.cells.words * _WORDIER_FACTOR > most]


def _unclear(table: Table, what: str, columns: Sequence[Column], setting: str) -> Exception:
    listed = ", ".join(column.title for column in columns)
    return IllegalArgumentException(
        Advice(
            f"{table.name}: cannot tell which column holds {what} ({listed})",
            "name it with {}",
            Setting(setting),
        )
    )
