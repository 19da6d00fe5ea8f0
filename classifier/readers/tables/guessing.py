"""Telling the label column, and the columns to classify by, from their names and contents.

Each choice tries its tests from the surest down, and stops at the first that any column passes.
If several pass it, we refuse to guess.
"""

import re

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.record import Options
from classifier.readers.tables import names
from classifier.readers.tables.choice import Column, listed, unclear
from classifier.readers.tables.contents import Kind
from classifier.readers.tables.table import Table

# So few rows that no label need repeat.
_TINY_TABLE_ROWS = 6
#: Mean words a cell: a code has fewer than a phrase, and a label fewer than a sentence.
PHRASE_WORDS, _SENTENCE_WORDS = 1.5, 5
# A column with this many times the words of another is the text, and the other is not.
_WORDIER_FACTOR = 2.5
# This many columns of numbers may be the data, even beside a column of short phrases.
_MIN_NUMERIC_COLUMNS = 3
_FRACTION = re.compile(r"[.,]0*[1-9]")


def label(table: Table, columns: list[Column], options: Options) -> Column | None:
    """The column of labels. Raises IllegalArgumentException if one is needed and none is clear."""
    needed = options.needs_labels
    rows = max((column.cells.filled for column in columns), default=0)
    min_filled = 1 if options.partly_labelled else rows / 2
    possible = [c for c in columns if _could_label(c) and c.cells.filled >= min_filled]
    varied = [c for c in possible if c.cells.repeats and len(c.cells.values) > 1]
    has_text = any(is_phrases(column) for column in columns if column not in varied)
    worded = [c for c in possible if c.cells.repeats and c.cells.kind is Kind.WORDS]
    fewest_words = min((column.cells.words for column in possible), default=0)
    terse = [column for column in possible if column.cells.words < PHRASE_WORDS * fewest_words]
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
    if options.partly_labelled and all(column.cells.filled == rows for column in found):
        found += [column for column in varied if column.cells.filled < rows]
    is_clear = len(found) == 1 and len(table.header) > 1
    if needed and not found:
        problem = f"{table.name}: no column looks like labels ({listed(columns)})"
        cure = "add one headed label, or name it with {}"
        raise IllegalArgumentException(Advice(problem, cure, Setting("label")))
    if needed and not is_clear:
        raise unclear(table, "the labels", found, "label")
    # Where no label is needed, a mere guess must not take a column from the features.
    if is_clear and (needed or names.is_label(found[0].title) or found[0].cells.is_ham_or_spam):
        return found[0]
    return None


def _could_label(column: Column) -> bool:
    cells = column.cells
    if (
        column.is_aside
        or names.is_text(column.title)
        or not (cells.repeats or cells.filled <= _TINY_TABLE_ROWS)
    ):
        return False
    if cells.kind is Kind.NUMBERS:
        return not any(map(_FRACTION.search, cells.values))
    return cells.kind is Kind.WORDS and cells.words < _SENTENCE_WORDS


def is_phrases(column: Column) -> bool:
    """Whether the column could be people's messages."""
    is_wordy = column.cells.words >= (_SENTENCE_WORDS if column.cells.repeats else PHRASE_WORDS)
    is_message = names.is_text(column.title) or (
        is_wordy and not names.is_proper_name(column.title)
    )
    return column.cells.kind is Kind.WORDS and is_message


def features(table: Table, columns: list[Column]) -> list[Column]:
    """The one column of text, after its subject if it has one, or else every column of numbers."""
    subjects = [column for column in columns if _is_subject(column)]
    others = [column for column in columns if column not in subjects]
    if len(subjects) == 1 and any(is_phrases(c) or names.is_text(c.title) for c in others):
        found = _text_or_numbers(table, others)
        return found if found[0].cells.kind is Kind.NUMBERS else subjects + found
    return _text_or_numbers(table, columns)


def with_words(columns: list[Column]) -> list[Column]:
    """The columns that could hold the texts. By its name, a column of links or addresses can."""
    worded = [
        column
        for column in columns
        if column.cells.kind is Kind.WORDS
        or (column.cells.kind is Kind.STAMPS and names.is_text(column.title))
    ]
    # A mostly empty column holds remarks, or the spilled ends of texts.
    most = max((column.cells.filled for column in worded), default=0)
    return [column for column in worded if column.cells.filled >= most / 2]


def _is_subject(column: Column) -> bool:
    """Whether it holds subject lines, and not school subjects or titles such as Mrs."""
    is_category = column.cells.repeats and column.cells.words < PHRASE_WORDS
    return names.is_subject(column.title) and not is_category


def _text_or_numbers(table: Table, columns: list[Column]) -> list[Column]:
    if len(table.header) == 1:
        return columns
    usable = [column for column in columns if not column.is_aside]
    numeric = [column for column in usable if column.cells.kind is Kind.NUMBERS]
    worded = with_words(usable)
    phrases = _wordiest([column for column in worded if is_phrases(column)])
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
        raise unclear(table, "what to classify", texts or columns, "columns")
    return texts


def _wordiest(columns: list[Column]) -> list[Column]:
    most = max((column.cells.words for column in columns), default=0)
    return [column for column in columns if column.cells.words * _WORDIER_FACTOR > most]
