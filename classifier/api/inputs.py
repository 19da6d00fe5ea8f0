"""The inputs of one request, as records for the model that is being served."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve

from classifier import modelfile
from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.readers.objects import ObjectReader
from classifier.readers.record import Options, Record
from classifier.readers.tables import names

# Inputs in one request. With many labels each answer is long, and all are held in memory.
MAX_BATCH = 10_000

_NAME, _UNIT = "request", "input"


def records(model: Classifier, values: Sequence[Any]) -> Iterator[Record]:
    """A record for each JSON string or object. Raises IllegalArgumentException on a bad one."""
    if len(values) > MAX_BATCH:
        raise IllegalArgumentException(
            f"a batch can hold up to {MAX_BATCH:,} inputs, not {len(values):,}; send it in parts"
        )
    # Objects with other keys get another reader, so that a missing key is never an empty cell.
    readers: dict[frozenset[str], ObjectReader] = {}
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            yield ObjectReader(_NAME, Options(), _UNIT).record(number, value)
            continue
        fields = {key: each for key, each in value.items() if key != "id"}
        _refuse_nesting(fields, number)
        if isinstance(mail := fields.get("raw_mail"), str):
            record = Record(f"{_NAME}:{number}", None, mail.encode(errors="replace"))
        else:
            if (keys := frozenset(fields)) not in readers:
                _refuse_partial(model, fields, number)
                readers[keys] = ObjectReader(_NAME, _options(model, fields), _UNIT)
            record = readers[keys].record(number, fields)
        yield evolve(record, id=value.get("id"))


def takes_text(model: Classifier) -> bool:
    """Whether the model classifies text, and not numbers."""
    return model.canClassify(Email(""))


def _options(model: Classifier, fields: dict[str, Any]) -> Options:
    options = Options().for_model(model)
    is_weather = set(map(names.key, fields)).issuperset(names.WEATHER)
    if takes_text(model) or modelfile.columns_of(model) or is_weather:
        return options
    # A tree of numbers remembers no columns. It gets every number, and uses those that it needs.
    numbers = [key for key, each in fields.items() if type(each) in (int, float)]
    return evolve(options, columns=tuple(numbers))


def _refuse_partial(model: Classifier, fields: dict[str, Any], number: int) -> None:
    """A file's only column may stand in for several, with a note. Nobody would read a note here."""
    columns = modelfile.columns_of(model)
    if columns is None or columns.kind != "text" or list(fields) == ["text"]:
        return
    if len(columns.features) > 1 and not columns.pick(fields):
        raise IllegalArgumentException(
            f"{_NAME}, {_UNIT} {number}: give each column that the model was trained on: "
            + ", ".join(columns.features)
        )


def _refuse_nesting(fields: dict[str, Any], number: int) -> None:
    """A batch under a key, such as `{"texts": [...]}`, would be classified as one text."""
    nested = [key for key, each in fields.items() if isinstance(each, list | dict)]
    if nested and (len(nested) == len(fields) or any(map(names.is_text, nested))):
        raise IllegalArgumentException(
            f"{_NAME}, {_UNIT} {number}: expected a text or a number under each key; "
            'send a batch as a bare array, such as ["Hello", "Goodbye"]'
        )
