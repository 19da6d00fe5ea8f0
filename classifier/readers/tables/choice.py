"""A table's columns, and a choice among them."""

from collections.abc import Sequence

from attrs import frozen

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.tables.contents import Contents
from classifier.readers.tables.table import Table

# Columns in one message: as many as can be read on a few lines.
_MAX_LISTED = 30


@frozen
class Column:
    """A column. `title` is its name, or its number where it has none."""

    index: int
    title: str
    #: Whether it holds ids, or a model's earlier answers, which are neither labels nor data.
    is_aside: bool
    cells: Contents


@frozen
class Choice:
    """The columns to read. `kind` is "text", "weather" or "numbers"."""

    label: Column | None
    kind: str
    features: list[Column]

    def describe(self) -> str:
        return f"{self.kind} from {listed(self.features)}"


def listed(columns: Sequence[Column]) -> str:
    """The columns' titles, for a message."""
    titles = [column.title[:60] for column in columns[:_MAX_LISTED]]
    return ", ".join(titles) + ", ..." * (len(columns) > _MAX_LISTED)


def unclear(table: Table, what: str, columns: Sequence[Column], setting: str) -> Exception:
    """The error for a choice that only the named setting can make."""
    problem = f"{table.name}: cannot tell which column holds {what} ({listed(columns)})"
    return IllegalArgumentException(Advice(problem, "name it with {}", Setting(setting)))
