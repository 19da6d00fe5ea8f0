"""The assignment's dialogue: train or load a model, then test, score and save it."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import count
from typing import TypeVar

from attrs import evolve, frozen

from classifier import bulk, files, plugin_file, readers, registry
from classifier.cli import flags, streams
from classifier.cli.output import note
from classifier.core import java
from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.core.loader import Converter, DataLoader
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException, one_line
from classifier.evaluation import Evaluation
from classifier.labels import OVERALL, accuracy_by_label
from classifier.printable import visible
from classifier.readers import Options, Record

_T = TypeVar("_T")

#: The assignment's defaults. Only these fall back to the samples that we ship.
TRAIN_FILE, TEST_FILE = "data/emails/train.csv", "data/emails/test.csv"


@frozen
class Menu:
    """The client's constants, and the dialogue that uses them."""

    name: str
    options: Options
    assignments: Sequence[str] = ()
    shuffle: int | None = None
    #: The paths that the user gave as options.
    typed: Collection[str] = ()
    train_file: str = TRAIN_FILE
    test_file: str = TEST_FILE
    label_index: int = 0
    converter: Converter = Email.toClassifiable

    def run(self) -> None:
        """Talk on standard input and output until the user quits. Raises EOFError if it ends."""
        print("Welcome to the CSE 123 Classifier! To begin, enter your desired mode of operation:")
        model = None
        while model is None:
            choice = _choose("Train classification model", "Load model from file")
            model = _attempt(self._train if choice == 1 else self._load)
        print("\nWhat would you like to do with your model?")
        actions = {1: self._test, 2: self._score, 3: self._save}
        offers = ("Test with an input file", "Get testing accuracy", "Save to a file", "Quit")
        while (choice := _choose(*offers)) in actions:
            _attempt(partial(actions[choice], model))

    def _train(self) -> Classifier:
        records = self._read(self._or_sample(self.train_file), self.options)
        return bulk.train(
            self.name,
            records,
            self.assignments,
            spam_label=self.options.spam_label,
            shuffle=self.shuffle,
            note=note,
        )

    def _load(self) -> Classifier:
        path = _under_data(_ask_path("Please enter the path to the file you'd like to load: "))
        return registry.load(path, self.name if plugin_file.recognises(self.name) else None)

    def _test(self, model: Classifier) -> None:
        path = _under_data(_ask_path("Please enter the file you'd like to test: "))
        options = evolve(self.options.for_model(model), labelled=False)
        records = list(self._read(path, options))
        # The assignment's first transcript gives the weather to a tree for mail.
        first = records[0].body if records else None
        if (
            isinstance(first, Weather)
            and not model.canClassify(first)
            and model.canClassify(Email(""))
        ):
            note(f"{path}: this model is for mail, so it reads each Summary as one, as Java does")
            records = list(self._read(path, evolve(options, columns=("Summary",))))
        print(
            f"Results: [{', '.join(visible(each.label) for each in bulk.predict(model, records))}]"
        )

    def _score(self, model: Classifier) -> None:
        records = self._read(self._or_sample(self.test_file), self.options.for_model(model))
        found = Evaluation.of(bulk.predict(model, records))
        for label, share in accuracy_by_label(found.truth, found.predicted).items():
            if share or label == OVERALL:
                print(f"{visible(label)}: {java.format_double(share)}")
            else:
                note(f"({label} is left out, as in the assignment: none of it was predicted right)")

    def _save(self, model: Classifier) -> None:
        path = _ask_path("Please enter the file name you'd like to save to: ")
        files.check_apart(path, map(_under_data, [self.train_file, self.test_file]))
        registry.save(model, path)

    def _or_sample(self, path: str) -> str:
        """The path, or our sample where it is an unedited default and the user has no such file."""
        if path in (TRAIN_FILE, TEST_FILE) and path not in self.typed and not os.path.exists(path):
            note(f"There is no {path} here, so this is our own {files.SAMPLE}{path}")
            return files.SAMPLE + path
        return _under_data(path)

    def _read(self, path: str, options: Options) -> Iterator[Record]:
        if path == "-":
            raise IllegalArgumentException("standard input holds your answers; name a file")
        if (self.label_index, self.converter) == (0, Email.toClassifiable):
            return readers.read(path, options)
        loader = DataLoader(path, self.label_index, self.converter)
        sources = (f"{path}, row {row}" for row in count(1))
        return map(
            Record, sources, (label or None for label in loader.getLabels()), loader.getData()
        )


def _under_data(path: str) -> str:
    """The path, or the same under data/ if it is only there, as in the assignment's transcript."""
    inside = os.path.join("data", path)
    return inside if not os.path.exists(path) and os.path.exists(inside) else path


def _attempt(action: Callable[[], _T]) -> _T | None:
    """The action's result, or None once its mistake has been told."""
    try:
        return action()
    except (IllegalArgumentException, OSError) as error:
        if streams.is_closed_pipe(error):
            raise
        note(one_line(error, flags.spell))
        return None


def _choose(*offers: str) -> int:
    numbers = [str(number) for number in range(1, len(offers) + 1)]
    print()
    for number, offer in zip(numbers, offers, strict=True):
        print(f"{number}) {offer}")
    answer = _ask("Enter your choice here: ")
    while answer not in numbers:
        answer = _ask("Please enter a valid option from above: ")
    return int(answer)


def _ask(prompt: str) -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.readline()
    if not line:
        raise EOFError
    return line.removeprefix("\ufeff").strip()


def _ask_path(prompt: str) -> str:
    """A path, less the quotes or backslashes that dragging a file into a terminal adds."""
    answer = _ask(prompt)
    if not answer or "\0" in answer:
        raise IllegalArgumentException("no file was named")
    if answer[0] in "'\"" and answer[1:].endswith(answer[0]):
        return answer[1:-1]
    return answer if os.name == "nt" else re.sub(r"\\(\W)", r"\1", answer)
