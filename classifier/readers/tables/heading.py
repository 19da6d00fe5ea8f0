"""Telling a table's header and titles from its data."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto

from classifier.readers.tables import names, numbers
from classifier.readers.tables.contents import Contents, Kind, by_column

Rows = Sequence[list[str]]

# How far down a header may stand, below titles and notes.
_MAX_TITLE_ROWS = 20
# A name has at most this many words, unless it is a survey's question.
_NAME_WORDS = 6
# What stands below a column that is named "spam".
_YES_OR_NO = frozenset({"0", "1", "0.0", "1.0", "yes", "no", "y", "n", "true", "false"})


class Top(Enum):
    """What the first row below the titles is."""

    NAMED = auto()  # A header with a name that we know.
    ODD = auto()  # A header, since it is unlike the rows below.
    DATA = auto()
    UNCLEAR = auto()


def find(rows: Rows, asked_for: Sequence[str] = ()) -> tuple[int, Top]:
    """How many rows are titles, and what the next one is."""
    wanted = {names.key(name) for name in asked_for if not name.isdigit()}
    width = usual(rows, _count_filled)
    full = [
        n for n, cells in enumerate(rows[:_MAX_TITLE_ROWS]) if _count_filled(cells) >= min(width, 2)
    ]
    for position in full:
        top = _judge(rows, position, wanted)
        # Below other full rows, a lone "review" or "message" is likelier a text than a name.
        is_sure = sum(map(names.is_known, rows[position])) > 1 or any(
            map(names.is_label, rows[position])
        )
        if top is Top.NAMED and (is_sure or position == full[0]):
            return position, top
        if top is Top.DATA:
            break
    if _heads_one_column(rows):
        return 0, Top.NAMED
    # Only the first wide row can be a header by its looks, or the data above it would be lost.
    first = next((n for n in full if _count_filled(rows[n]) >= width - 1), 0)
    titles = next((n for n in range(first) if _has_data(rows, n)), first)
    return titles, (_judge(rows, first, wanted) or Top.DATA) if titles == first else Top.DATA


def usual(rows: Rows, measure: Callable[[list[str]], int]) -> int:
    """The commonest measure of the rows."""
    counts = Counter(map(measure, rows))
    return max(counts, key=lambda value: (counts[value], value))


def _judge(rows: Rows, position: int, wanted: set[str]) -> Top | None:
    """What a row is, by its names and by the columns below it. None if nothing tells."""
    pairs = _with_columns(rows, position)
    cells = [cell for cell, _ in pairs]
    known = [cell for cell in cells if names.is_known(cell) or names.key(cell) in wanted]
    if len(known) > 1:
        return Top.NAMED
    if any(_is_unlike(*pair) for pair in pairs) and cells == list(map(str, range(len(cells)))):
        return Top.ODD  # pandas numbers the columns that have no names.
    if any(_recurs(*pair) for pair in pairs):
        return Top.DATA
    has_numbers = any(map(numbers.is_number, cells))
    if any(map(names.is_label, known)) or (known and not has_numbers):
        return Top.NAMED
    if has_numbers or not any(_is_unlike(*pair) for pair in pairs):
        return None
    is_wordy = any(len(cell.split()) > _NAME_WORDS and cell[-1] != "?" for cell in cells)
    return Top.UNCLEAR if is_wordy else Top.ODD


def _recurs(cell: str, below: Contents) -> bool:
    """Whether a cell is one more value of the column below it, and so no name for it."""
    value = cell.casefold()
    if value in names.HAM_AND_SPAM:
        return not (below.values and below.values <= _YES_OR_NO)
    return value in below.values and (below.repeats or not names.is_known(cell))


def _is_unlike(cell: str, below: Contents) -> bool:
    """Whether the column is so uniform that a cell unlike its values should be its name."""
    if below.kind is Kind.WORDS:
        return below.repeats and cell.casefold() not in below.values
    return Contents.of([cell]).kind is not below.kind


def _heads_one_column(rows: Rows) -> bool:
    """Whether the first row names a lone column of texts, whose commas are no separators."""
    labelled = any(
        cell.strip().casefold() in names.HAM_AND_SPAM for row in rows[1:2] for cell in row
    )
    return len(rows[0]) == 1 and names.is_text(rows[0][0]) and not labelled


def _has_data(rows: Rows, position: int) -> bool:
    """Whether a narrow row is a row with a gap, and no title: a title stands in the first cell."""
    pairs = _with_columns(rows, position)
    return not rows[position][0].strip() or any(_recurs(*pair) for pair in pairs)


def _with_columns(rows: Rows, position: int) -> list[tuple[str, Contents]]:
    """Each filled cell of a row, with what stands below it, copies of the row apart."""
    cells = rows[position]
    columns = by_column([row for row in rows[position + 1 :] if row != cells], len(cells))
    if not any(columns):
        return [(cell.strip(), Contents.of([cell])) for cell in cells if cell.strip()]
    return [
        (c.strip(), Contents.of(below))
        for c, below in zip(cells, columns, strict=True)
        if c.strip()
    ]


def _count_filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())
