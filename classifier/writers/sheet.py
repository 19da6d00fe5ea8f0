"""The header and the rows that every format writes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Record

# The start of a mail or a text file that stands for it: a little less than a cell of Excel holds.
_MAX_TEXT_CHARACTERS = 16_000
# Cells that are handled at once: enough to spread the cost of a step, few enough to stay in cache.
_BATCH_CELLS = 8192


class Sheet:
    """An input's columns and the added ones. Its rows can be gone through once."""

    def __init__(
        self,
        name: str,
        added: Sequence[str],
        rows: Iterable[tuple[Record, Sequence[object]]],
        note: Callable[[str], None],
        overwrite: Collection[str],
    ) -> None:
        self.name, self.note = name, note
        rest = iter(rows)
        first = next(rest, None)
        if first is None:
            raise IllegalArgumentException(f"{name}: the data holds no inputs to write about")
        self._rows, self._first = chain([first], rest), first[0]
        self._own = _header(self._first)
        self._kept = [at for at, title in enumerate(self._own) if title not in overwrite]
        if replaced := [title for title in self._own if title in overwrite]:
            note(f"{name}: new answers replace the input's {', '.join(replaced)}")
        kept = [self._own[at] for at in self._kept]
        self.header = kept + self._numbered(added, kept)
        #: What parted the input's cells, if anything did.
        self.delimiter = self._first.layout.delimiter if self._first.layout else ""
        #: How many rows have been given out.
        self.count = 0

    def batches(self) -> Iterator[list[list[Any]]]:
        """The rows, some at a time: the input's cells, which are strings, then the added values."""
        rows = self._joined()
        while batch := list(islice(rows, max(1, _BATCH_CELLS // len(self.header)))):
            self.count += len(batch)
            yield batch

    def keys(self) -> list[str]:
        """The header for a format in which each column needs a name of its own."""
        keys: dict[str, None] = {}
        for position, title in enumerate(self.header, 1):
            key = title or f"column {position}"
            while key in keys:
                key = f"{key}_{position}"
            keys[key] = None
        return list(keys)

    def _joined(self) -> Iterator[list[Any]]:
        layout, order = self._first.layout, self._order(self._first)
        for record, values in self._rows:
            if record.layout is not layout:
                layout, order = record.layout, self._order(record)
            cells = record.cells if layout else _cells(record, self._own)
            yield [*cells, *values] if order is None else [*(cells[at] for at in order), *values]

    def _order(self, record: Record) -> list[int] | None:
        """Where the sheet's columns stand in the record's table. None if that is as they are."""
        header = _header(record) if record.layout or self._first.layout else self._own
        if header == self._own:
            return None if len(self._kept) == len(header) else self._kept
        if record.layout and sorted(header) == sorted(set(self._own)):
            return [header.index(self._own[at]) for at in self._kept]
        raise IllegalArgumentException(
            f"{record.source} has other columns than {self._first.source}; "
            "write a sheet for each of the two"
        )

    def _numbered(self, added: Sequence[str], kept: list[str]) -> list[str]:
        """The added names, all with the first number that sets them apart from the input's."""
        taken = {title.casefold() for title in kept}
        suffixes = chain([""], (f"_{number}" for number in count(2)))
        suffix = next(s for s in suffixes if taken.isdisjoint(name + s for name in added))
        names = [name + suffix for name in added]
        if suffix:
            self.note(f"{self.name}: kept the input's answers; the new ones are {', '.join(names)}")
        return names


def _header(record: Record) -> list[str]:
    if record.layout:
        return list(record.layout.header)
    return ["source", "text"] if record.label is None else ["source", "label", "text"]


def _cells(record: Record, header: list[str]) -> list[str]:
    """A row for an input that is no row of a table."""
    point = record.point()
    text = point.content[:_MAX_TEXT_CHARACTERS] if isinstance(point, Email) else ""
    cells = {"source": record.source, "label": record.label or "", "text": text}
    return [cells[title] for title in header]
