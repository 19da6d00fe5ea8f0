"""Telling a table's header and titles from its data."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto

from classifier.readers.tables import names, numbers
from classifier.readers.tables.contents import Contents, Kind, by_column, count_words, folded

Rows = Sequence[list[str]]

# How far down a header may stand, below titles and notes.
_MAX_TITLE_ROWS = 20
# A name has at most this many words, unless it is a survey's question.
_NAME_WORDS = 6
# Words in a cell that may as well be a name as a text, if the texts below it are twice as long.
_SHORT_WORDS = 3
# Mean words in a column whose cells are clearly texts.
_TEXT_WORDS = 3
# The share of a table's rows that have the same number of cells, unless its texts are unquoted.
_EVEN_SHARE = 0.8
# What stands below a column that is named "spam".
_YES_OR_NO = frozenset({"0", "1", "0.0", "1.0", "yes", "no", "y", "n", "true", "false"})


class Top(Enum):
    """What the first row below the titles is."""

    NAMED = auto()  # A header with a name that we know.
    ODD = auto()  # A header, since it is unlike the rows below.
    DATA = auto()
    UNCLEAR = auto()


def find(rows: Rows, features: Sequence[str], label: str | None) -> tuple[int, Top]:
    """How many rows are titles, and what the next one is, given the names that we look for."""
    sought = {names.key(name) for name in features if not name.isdigit()} - {""}
    wanted = sought | ({names.key(label)} if label and not label.isdigit() else set())
    filled = _commonest(rows, _count_filled)
    full = [
        n for n, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _count_filled(row) >= min(filled, 2)
    ]
    for position in full:
        keys = set(map(names.key, rows[position]))
        if (sought and sought <= keys and position == full[0]) or names.answers(rows[position]):
            return position, Top.NAMED
        top = _judge(rows, position, wanted)
        # Below other full rows, a lone "review" or "message" is likelier a text than a name.
        known = sum(map(names.is_known, rows[position])) + len(keys & sought)
        is_sure = known > 1 or any(map(names.is_label, rows[position]))
        if top is Top.NAMED and (is_sure or position == full[0]):
            return position, top
        if top is Top.DATA:
            break
    if _heads_one_column(rows, sought):
        return 0, Top.NAMED
    # Only the first wide row can be a header by its looks, or the data above it would be lost.
    first = next((n for n in full if _count_filled(rows[n]) >= filled - 1), 0)
    titles = next((n for n in range(first) if _has_data(rows, n)), first)
    return titles, (_judge(rows, first, wanted) or Top.DATA) if titles == first else Top.DATA


def width(rows: Rows) -> int:
    """The number of columns in rows with no header. Separators in a text make some rows longer."""
    usual = _commonest(rows, len)
    lengths = Counter(map(len, rows))
    is_ragged = len(lengths) > 2 and lengths[usual] < len(rows) * _EVEN_SHARE
    return min(length for length in lengths if length > 1) if is_ragged and usual > 1 else usual


def _commonest(rows: Rows, measure: Callable[[list[str]], int]) -> int:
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
        is_first = all(_count_filled(row) < 2 for row in rows[:position])
        return _beside_a_label(pairs) if is_first else Top.DATA
    has_numbers = any(map(numbers.is_number, cells))
    if any(map(names.is_label, known)) or (known and not has_numbers):
        return Top.NAMED
    if has_numbers:
        return None
    if not any(_is_unlike(*pair) for pair in pairs):
        texts = pairs if len(pairs) == 1 else [pair for pair in pairs if _is_texts(pair[1])]
        is_doubtful = texts and all(_could_name(*pair) for pair in texts)
        return Top.UNCLEAR if is_doubtful else None
    return Top.UNCLEAR if any(_reads_as_text(*pair) for pair in pairs) else Top.ODD


def _beside_a_label(pairs: list[tuple[str, Contents]]) -> Top:
    """What a first row is that holds a label. A column may be named for one, as in "text,toxic"."""
    if any(folded(cell) == "ham" or numbers.is_number(cell) for cell, _ in pairs):
        return Top.DATA
    if any(names.is_text(cell) and not below.holds(cell) for cell, below in pairs):
        return Top.NAMED
    words = [(cell, below) for cell, below in pairs if count_words(cell) == 1 and _is_texts(below)]
    return Top.UNCLEAR if any(_could_name(*pair) for pair in words) else Top.DATA


def _reads_as_text(cell: str, below: Contents) -> bool:
    """Whether a cell is too long for a name, or as long as the texts below, and is no question."""
    words = len(cell.split())
    return cell[-1] != "?" and (words > _NAME_WORDS or _TEXT_WORDS <= below.words <= words)


def _is_texts(below: Contents) -> bool:
    return below.kind is Kind.WORDS and below.words >= _TEXT_WORDS


def _could_name(cell: str, below: Contents) -> bool:
    """Whether a cell is one word, or much shorter than the texts below, and is no sentence."""
    is_short = count_words(cell) <= max(1, min(_SHORT_WORDS, below.words / 2))
    return is_short and cell[-1] not in ".!?。！？" and not below.holds(cell)


def _recurs(cell: str, below: Contents) -> bool:
    """Whether a cell is one more value of the column below it, and so no name for it."""
    value = folded(cell)
    if value in names.HAM_AND_SPAM:
        return not (below.values and below.values <= _YES_OR_NO)
    return value in below.values and (below.repeats or not names.is_known(cell))


def _is_unlike(cell: str, below: Contents) -> bool:
    """Whether the column is so uniform that a cell unlike its values should be its name."""
    if below.kind is Kind.WORDS:
        return below.repeats and not below.holds(cell)
    return Contents.of([cell]).kind is not below.kind


def _heads_one_column(rows: Rows, sought: set[str]) -> bool:
    """Whether the first row names a lone column of texts, whose commas are no separators."""
    labelled = any(
        cell.strip().casefold() in names.HAM_AND_SPAM for row in rows[1:2] for cell in row
    )
    is_name = names.is_text(rows[0][0]) or names.key(rows[0][0]) in sought
    return len(rows[0]) == 1 and is_name and not labelled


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
