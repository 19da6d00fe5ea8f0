"""JSON values that come one at a time, from a pipe or a request, as records."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from classifier.core.email import Email
from classifier.errors import IllegalArgumentException
from classifier.readers.record import Options, Record
from classifier.readers.tables import columns, jsonl, names, tabular
from classifier.readers.tables.table import cell


class ObjectReader:
    """Reads objects as the rows of one table, whose columns the first of them settle."""

    def __init__(self, name: str, options: Options, unit: str = "line") -> None:
        """Messages call the source `name`, and each value in it a `unit`."""
        self._name, self._unit = name, unit
        self._options = evolve(options, labelled=False)
        self._convert: tabular.Converter | None = None
        self._keys: list[str] = []
        self._features: set[str] = set()

    def choose_columns(self, objects: Sequence[tuple[int, dict[str, Any]]]) -> None:
        """Choose by these numbered objects. Raises IllegalArgumentException if it is unclear."""
        table = jsonl.table(lambda: iter(objects), self._name, self._options, self._unit)
        choice = columns.choose(table, self._by_name(objects[0][1]))
        self._options.note(f"{self._name}: {choice.describe()}")
        self._convert = tabular.converter(table, choice)
        self._keys = [title.casefold() for title in table.header]
        self._features = {self._keys[column.index] for column in choice.features}

    def record(self, number: int, value: Any) -> Record:
        """The record for an object or a string. Raises IllegalArgumentException on a bad one."""
        source = f"{self._name}:{number}"
        if isinstance(value, str):
            return Record(source, None, Email(value))
        if not (isinstance(value, dict) and value):
            raise IllegalArgumentException(
                f'{self._name}, {self._unit} {number}: expected a JSON object like {{"text": "Hi"}}'
            )
        fields = {key.strip().casefold(): each for key, each in value.items()}
        is_unlike = self._features.isdisjoint(fields) and any(
            isinstance(each, str) and not names.is_id(key) for key, each in fields.items()
        )
        if self._convert is None or is_unlike:
            self.choose_columns([(number, value)])
        assert self._convert
        cells = [cell(fields.get(key)) for key in self._keys]
        return Record(source, None, self._convert(number, cells), id=fields.get("id"))

    def _by_name(self, fields: dict[str, Any]) -> Options:
        """The options, set to read the key that is named as a text, whatever it happens to hold."""
        options = self._options
        texts = [
            key for key, each in fields.items() if names.is_text(key) and isinstance(each, str)
        ]
        if (
            len(texts) != 1
            or options.columns
            or (options.remembered and options.remembered.features)
        ):
            return options
        return evolve(options, columns=(*filter(names.is_subject, fields), *texts))
