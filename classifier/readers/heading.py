"""Telling a table's header and titles from its data."""

from collections import Counter
from collections.abc import Callable, Sequence

from classifier.readers import names, numbers

# How far down a header may stand, below titles and notes.
_MAX_TITLE_ROWS = 20
_MAX_NAME_WORDS = 6
# What stands below a column that is named "spam".
_YES_OR_NO = frozenset({"0", "1", "0.0", "1.0", "yes", "no", "y", "n", "true", "false"})


def find(rows: Sequence[list[str]], asked_for: list[str]) -> int | None:
    """The header's position: a row with a column name that we know, or else the odd one out."""
    wanted = {names.key(name) for name in asked_for if name and not name.isdigit()}
    full = usual(rows, _count_filled)
    odd_ones: list[int | None] = []
    for position, cells in enumerate(rows[:_MAX_TITLE_ROWS]):
        if _count_filled(cells) < min(full, 2):
            continue
        known = [cell for cell in cells if names.is_known(cell) or names.key(cell) in wanted]
        columns = by_column([row for row in rows[position + 1 :] if row != cells], len(cells))
        has_numbers = any(map(numbers.is_number, cells))
        if len(known) < 2 and any(map(_is_data, cells, columns)):
            break
        if known and (not has_numbers or names.LABEL & set(map(names.key, known))):
            return position
        if _count_filled(cells) >= full - 1:
            is_odd = (
                any(map(_is_regular, columns))
                and not has_numbers
                and not any(map(_is_sentence, cells))
            )
            odd_ones.append(position if is_odd else None)
    # Only the first full row can be a header by its looks: those above it would be lost.
    return odd_ones[0] if odd_ones else None


def count_titles(rows: Sequence[list[str]]) -> int:
    """In a table with no header, how many rows hold one cell that is like nothing below it."""
    if usual(rows, _count_filled) < 2:
        return 0
    for position, cells in enumerate(rows[:_MAX_TITLE_ROWS]):
        (below,) = by_column(rows[position + 1 :], 1)
        if _count_filled(cells[1:]) or _is_data(cells[0], below) or not _is_regular(below):
            return position
    return 0


def _is_data(cell: str, below: list[str]) -> bool:
    """Whether a cell is one more value of the column below it, and so no name for it."""
    key = cell.strip().casefold()
    keys = {value.casefold() for value in below if len(value) <= names.MAX_LABEL_LENGTH}
    if key in names.HAM_AND_SPAM:
        return not (keys and keys <= _YES_OR_NO)
    if names.is_known(cell):
        return key in keys and _is_regular(below)
    return key in keys


def _is_sentence(cell: str) -> bool:
    """Whether a cell is too wordy for a column's name. A survey's question is not."""
    return len(cell.split(maxsplit=_MAX_NAME_WORDS)) > _MAX_NAME_WORDS and "?" not in cell[-2:]


def _is_regular(values: list[str]) -> bool:
    """Whether a column is so uniform that a cell unlike its values must be its name."""
    keys = {value.casefold() for value in values}
    repeats = len(keys) <= len(values) / 2 or keys <= names.HAM_AND_SPAM
    return bool(values) and (repeats or numbers.is_numeric(values))


def by_column(rows: Sequence[list[str]], width: int) -> list[list[str]]:
    """The filled cells of each column, trimmed."""
    return [
        [value for cells in rows if column < len(cells) and (value := cells[column].strip())]
        for column in range(width)
    ]


def _count_filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def usual(rows: Sequence[list[str]], measure: Callable[[list[str]], int]) -> int:
    """The commonest measure of the rows."""
    counts = Counter(map(measure, rows))
    return max(counts, key=lambda value: (counts[value], value))
