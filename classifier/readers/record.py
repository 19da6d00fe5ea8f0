"""What every reader takes and gives."""

import json
from collections.abc import Callable, Sequence
from typing import Self

from attrs import evolve, field, frozen

from classifier import modelfile
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.errors import Advice, IllegalArgumentException, Setting

#: An input. Raw mail stays bytes, so that the store can keep it and a worker can parse it.
Body = Classifiable | bytes
#: The settings that label a whole file.
GIVEN = Setting("given", "ham"), Setting("given", "spam")


def to_point(body: Body) -> Classifiable:
    """The input, ready for a classifier."""
    if not isinstance(body, bytes):
        return body
    from classifier.readers import message

    return message.parse(body)


class Typed(str):
    """A cell's text, where its file held something else: a number, a date, a list or null."""

    value: object

    @classmethod
    def of(cls, value: object, text: str) -> Self:
        cell = cls(text)
        cell.value = value
        return cell


def value(cell: object) -> object:
    """What the cell held in its file."""
    return cell.value if isinstance(cell, Typed) else cell


def as_json(held: object) -> object:
    """A value as strict JSON holds it: with null for NaN or infinity, and text for a date."""
    if isinstance(held, str | int):
        return held
    return json.loads(json.dumps(held, default=str), parse_constant=lambda name: None)


@frozen
class Layout:
    """What the rows of one table have in common."""

    header: Sequence[str]
    #: The position of the column of labels, if they were read.
    label: int | None
    #: The columns that were read, for a model to remember.
    columns: modelfile.Columns
    #: What parted the cells, if anything did.
    delimiter: str = ""


@frozen
class Record:
    """One input: where it came from, its label if it has one, and the input itself."""

    source: str
    label: str | None
    body: Body
    #: For a row of a table: that table's layout, and one cell for each name in its header.
    layout: Layout | None = field(default=None, eq=False, repr=False)
    cells: Sequence[str] = field(default=(), eq=False, repr=False)
    #: What its column or key named `id` holds, if it has one.
    id: object = field(default=None, eq=False, repr=False)

    def with_label(self, label: str) -> "Record":
        return Record(self.source, label, self.body, self.layout, self.cells, self.id)

    def point(self) -> Classifiable:
        return to_point(self.body)

    def true_label(self) -> str:
        """The label. Raises IllegalArgumentException if there is none."""
        if self.label is None:
            raise IllegalArgumentException(
                Advice(
                    f"{self.source}: this has no label",
                    "give it with {} or {}, or in a folder whose subfolders name the labels",
                    *GIVEN,
                )
            )
        return self.label

    def size(self) -> int:
        """Roughly the bytes that the input took in its file."""
        if isinstance(self.body, bytes):
            return len(self.body)
        return len(self.body.content) if isinstance(self.body, Email) else 0


def say_nothing(text: str) -> None:
    """The default for `Options.note`."""


@frozen(kw_only=True)
class Options:
    """What the caller wants from a file, and what settles the things that it leaves unclear."""

    #: Whether every record must have a label.
    labelled: bool = True
    #: Whether to read the labels that there are, even though not every record must have one.
    partly_labelled: bool = False
    #: The label of everything in the file, such as "ham" or "spam".
    given: str | None = None
    #: The label's column, by name or by number from 1.
    label: str | None = None
    #: The columns to classify by.
    columns: tuple[str, ...] = ()
    #: The columns that a model was trained on. `label` and `columns` overrule them.
    remembered: modelfile.Columns | None = None
    #: Whether each line of a text file is an input of its own.
    lines: bool = False
    #: The row of a table's header, or 0 if it has none.
    header: int | None = None
    #: Whether a table has a header even if its first row looks like data.
    expects_header: bool = False
    #: Whether a file that could be either a mail or a text is a mail.
    expects_mail: bool = False
    #: The sheet of a workbook, or the key of a JSON object that holds several lists of rows.
    sheet: str | None = None
    encoding: str | None = None
    #: The label, or Gmail label, that means spam.
    spam_label: str | None = None
    #: Hears what was chosen or left out, one line at a time.
    note: Callable[[str], None] = say_nothing

    @property
    def needs_labels(self) -> bool:
        """Whether the file itself must give the labels."""
        return (self.labelled or self.partly_labelled) and self.given is None

    def for_model(self, model: object) -> Self:
        """These options, set to find the columns that the model was trained on."""
        return evolve(self, remembered=modelfile.columns_of(model))
