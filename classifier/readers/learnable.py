"""Refusing data from which no classifier could learn anything."""

from collections.abc import Iterable, Iterator

from classifier.core.email import Email
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.readers.record import Record

# So many examples, with labels of which this share differ, have ids or texts for labels.
_MIN_EXAMPLES, _MAX_DISTINCT_SHARE = 10, 0.95
# That is first checked after this many examples, so that a large file is refused quickly.
_EARLY_EXAMPLES = 2000


def learnable(records: Iterable[Record]) -> Iterator[Record]:
    """The records. Raises IllegalArgumentException if no label repeats, or every text is empty."""
    labels: set[str | None] = set()
    count, has_data = 0, False
    for count, record in enumerate(records, 1):
        labels.add(record.label)
        has_data = (
            has_data or not isinstance(record.body, Email) or bool(record.body.content.strip())
        )
        if count == _EARLY_EXAMPLES:
            _check_repeats(record, len(labels), count)
        yield record
    if count:
        _check_repeats(record, len(labels), count)
    if count and not has_data:
        problem = f"{_file(record)}: every text is empty, so there is nothing to learn"
        cure = "fill them in, or name the column that holds them with {}"
        raise IllegalArgumentException(Advice(problem, cure, Setting("columns")))


def _check_repeats(record: Record, labels: int, count: int) -> None:
    if count >= _MIN_EXAMPLES and labels > _MAX_DISTINCT_SHARE * count:
        problem = f"{_file(record)}: {count} examples have {labels} different labels"
        cure = "labels must repeat, so name their column with {}"
        raise IllegalArgumentException(Advice(problem, cure, Setting("label")))


def _file(record: Record) -> str:
    return record.source.rpartition(":")[0] if record.layout else record.source
