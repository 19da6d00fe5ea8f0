"""The assignment's DataLoader: a table's rows through a converter of your choice."""

import random
from collections.abc import Callable

from classifier import files
from classifier.core.classifiable import Classifiable
from classifier.labels import unify

Converter = Callable[[list[str]], Classifiable]


class DataLoader:
    """The points and labels of a CSV file, in the file's order and without its header."""

    def __init__(self, path: files.PathLike, labelIndex: int, converter: Converter) -> None:
        """Raises OSError on a missing file, and IllegalArgumentException on a bad row."""
        from classifier.readers import Options
        from classifier.readers.tables import delimited, rows

        self._data: list[Classifiable] = []
        labels = []
        with files.decoding_errors(path):
            data = files.find(path).read_bytes()
            table = delimited.read(data, str(path), Options(expects_header=True))
            for row, cells in rows.plain(table):
                try:
                    labels.append(cells[labelIndex])
                    self._data.append(converter(cells))
                except (IndexError, ValueError) as error:
                    cause = "the row has too few cells" if isinstance(error, IndexError) else error
                    raise table.error(row, str(cause)) from error
        self._labels = unify(labels)

    def getData(self) -> list[Classifiable]:
        return self._data

    def getLabels(self) -> list[str]:
        return self._labels

    def shuffle(self, seed: int | None = None) -> None:
        """Put the points and their labels in a new order, the same one for the same seed."""
        order = list(range(len(self._data)))
        random.Random(seed).shuffle(order)
        self._data[:] = [self._data[index] for index in order]
        self._labels[:] = [self._labels[index] for index in order]
