"""From a partly labelled sheet to the same sheet with predictions and next steps beside it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from classifier import files, readers, writers
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.labelling.predicting import Labelling
from classifier.labels import same
from classifier.readers import Options, Record
from classifier.readers.record import Layout

ADDED = (*writers.ANSWER, "next_step")
LABEL_THIS, CHECK_THIS = "label this row", "check this label"
# A chance that is estimated from some hundred labels is no finer than this.
_DECIMALS = 3
# Far fewer than a spreadsheet keeps of a long cell, and enough to tell texts apart.
_GIST_CHARACTERS = 1000


def read(path: files.PathLike, output: files.PathLike, options: Options) -> list[Record]:
    """The rows of a sheet whose answers are to be written to `output`.

    Raises IllegalArgumentException if it is no table, or if writing there would lose anything.
    """
    writers.check(output, [path])
    records = list(readers.read_sheet(path, options))
    layout = records[0].layout if records else None
    if layout is None:
        raise IllegalArgumentException(
            f"{path}: expected a table with a column of labels, in which some cells are empty"
        )
    target = os.path.expanduser(output)
    if os.path.isfile(target) and os.path.getsize(target):
        # Users label rows in the output, so the same command a second time would erase them.
        is_older = path != "-" and os.path.getmtime(target) < os.path.getmtime(files.find(path))
        if lost := _at_risk(records, layout, target, is_older):
            raise IllegalArgumentException(
                f"{output}: writing here would lose {lost}, which {path} lacks; "
                f"run label on {output} instead, or write to another file"
            )
    return records


def write(
    output: files.PathLike, records: Sequence[Record], found: Labelling, options: Options
) -> None:
    """Write every row as it was, and beside it the columns `ADDED`, whole or not at all.

    Those of an earlier round are replaced, unless the user has written in `next_step`.
    """
    earlier = _earlier_answers(records)
    if earlier and (layout := records[0].layout):
        column = layout.header.index(earlier[-1])
        marked = [record for record in records if record.cells[column] == LABEL_THIS]
        if marked and all(record.label is None for record in marked):
            options.note(
                f"No row marked '{LABEL_THIS}' has a label yet; type them in your own column of "
                f"labels, since {earlier[0]} is never read"
            )
    rows = zip(records, _answers(len(records), found), strict=True)
    writers.write(output, earlier or ADDED, rows, options.note, overwrite=earlier)


def _answers(count: int, found: Labelling) -> Iterator[tuple[str | None, float | None, str | None]]:
    steps = dict.fromkeys(found.suggested, LABEL_THIS) | dict.fromkeys(found.doubted, CHECK_THIS)
    for position in range(count):
        if guess := found.predicted.get(position) or found.doubted.get(position):
            yield guess.label, round(guess.probability, _DECIMALS), steps.get(position)
        else:
            yield None, None, steps.get(position)


def _earlier_answers(records: Sequence[Record]) -> list[str]:
    """The names of the columns that an earlier round added, which may be numbered."""
    header = list(records[0].layout.header) if records[0].layout else []
    for position, title in reversed(list(enumerate(header))):
        names = [name + title.removeprefix(ADDED[-1]) for name in ADDED]
        if title == names[-1] and set(names) <= set(header):
            steps = {record.cells[position].strip() for record in records}
            return names if steps <= {"", LABEL_THIS, CHECK_THIS} else []
    return []


def _at_risk(records: Sequence[Record], layout: Layout, output: str, is_older: bool) -> str:
    """The labels or columns that an earlier output has and the records lack, in words, if any.

    If it `is_older` than their sheet, a label that they give otherwise has been corrected since.
    """
    earlier = list(readers.read_sheet(output, Options(remembered=layout.columns)))
    header = earlier[0].layout.header if earlier and earlier[0].layout else ()
    if own := [name for name in header if name not in layout.header and not name.startswith(ADDED)]:
        return f"its column {own[0]}"
    given = defaultdict(list)
    for record in records:
        if record.label is not None:
            given[_gist(record)].append(record.label)
    pairs = ((each.label, given[_gist(each)]) for each in earlier if each.label is not None)
    count = sum(not any(is_older or same(label, o) for o in others) for label, others in pairs)
    return f"{count} of its labels" if count else ""


def _gist(record: Record) -> object:
    """What tells a row from the others, also after a spreadsheet has sorted and saved them."""
    if isinstance(record.body, Email):
        return "".join(record.body.content.replace("'", "").split())[:_GIST_CHARACTERS]
    return record.body
