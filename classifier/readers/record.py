"""What every reader takes and gives."""

from collections.abc import Callable

from attrs import frozen

from classifier.classifiable import Classifiable


@frozen
class Record:
    """One input: where it came from, its label if it has one, and the input itself."""

    source: str
    label: str | None
    #: Raw mail stays bytes, so that the store can keep it and a worker can parse it.
    body: Classifiable | bytes

    def point(self) -> Classifiable:
        """The input, ready for a classifier."""
        if not isinstance(self.body, bytes):
            return self.body
        from classifier.readers import message

        return message.parse(self.body)


def _say_nothing(text: str) -> None:
    """The default for `Options.note`."""


@frozen(kw_only=True)
class Options:
    """What the caller wants from a file, and what settles the things that it leaves unclear."""

    #: Whether every record must have a label.
    labelled: bool = True
    #: The label of everything in the file, as `--ham` and `--spam` give it.
    given: str | None = None
    #: The label's column, by name or by number from 1.
    label: str | None = None
    #: The columns to classify by.
    columns: tuple[str, ...] = ()
    encoding: str | None = None
    #: The label, or Gmail label, that means spam.
    spam_label: str | None = None
    #: Hears what was chosen or left out, one line at a time.
    note: Callable[[str], None] = _say_nothing

    @property
    def needs_labels(self) -> bool:
        """Whether the file itself must say what each record's label is."""
        return self.labelled and self.given is None
