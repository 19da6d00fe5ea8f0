"""What every reader takes and gives."""

from collections.abc import Callable

from attrs import frozen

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


@frozen
class Record:
    """One input: where it came from, its label if it has one, and the input itself."""

    source: str
    label: str | None
    body: Body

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


def _say_nothing(text: str) -> None:
    """The default for `Options.note`."""


@frozen(kw_only=True)
class Options:
    """What the caller wants from a file, and what settles the things that it leaves unclear."""

    #: Whether every record must have a label.
    labelled: bool = True
    #: The label of everything in the file, such as "ham" or "spam".
    given: str | None = None
    #: The label's column, by name or by number from 1.
    label: str | None = None
    #: The columns to classify by.
    columns: tuple[str, ...] = ()
    #: The line of a table's header, or 0 if it has none.
    header: int | None = None
    #: Whether a table has a header even if its first row looks like data.
    expects_header: bool = False
    #: Whether a file that could be either a mail or a text is a mail.
    expects_mail: bool = False
    #: The sheet of a workbook.
    sheet: str | None = None
    encoding: str | None = None
    #: The label, or Gmail label, that means spam.
    spam_label: str | None = None
    #: Hears what was chosen or left out, one line at a time.
    note: Callable[[str], None] = _say_nothing

    @property
    def needs_labels(self) -> bool:
        """Whether the file itself must say what each record's label is."""
        return self.labelled and self.given is None
