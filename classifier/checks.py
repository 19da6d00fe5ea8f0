"""Checks that any plugin should pass: `checks.run(MyClassifier)`, or each of `checks.ALL`."""

import copy
import inspect
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attrs import Factory, frozen

from classifier import modelfile, registry
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.row import Row
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException
from classifier.labels import best

_HAMS = ["lunch at noon", "see you at the meeting", "notes from class", "dinner with café friends"]
_SPAMS = ["win cash now", "free prize inside", "claim £100 cash", "cheap pills win free"]
_TEXTS = [f"{text} {ending}" for ending in ("today", "please", "thanks") for text in _HAMS + _SPAMS]
_LABELS = (["ham"] * len(_HAMS) + ["spam"] * len(_SPAMS)) * 3
_NUMBERS = [index % 8 + index / 100 for index in range(len(_LABELS))]
_SAMPLES: list[list[Classifiable]] = [
    [Email(text) for text in _TEXTS],
    [Row({"size": number, "age": 1}) for number in _NUMBERS],
    [Weather(number, 0.5, 3) for number in _NUMBERS],
]


@frozen
class Case:
    """A classifier, with examples and settings to try it on."""

    cls: type[Classifier]
    data: list[Classifiable]
    results: list[str]
    settings: dict[str, object] = Factory(dict)

    @classmethod
    def of(cls, classifier: type[Classifier] | str | Path, **settings: object) -> "Case":
        """A case for a class, a name or a plugin's file, on small examples that it accepts."""
        found = registry.get(classifier) if isinstance(classifier, str | Path) else classifier
        for sample in _SAMPLES:
            if isinstance(sample[0], found.accepts):
                return cls(found, list(sample), list(_LABELS), settings)
        raise IllegalArgumentException("it accepts none of our points; make a Case of your own")

    def train(
        self, data: list[Classifiable] | None = None, results: list[str] | None = None
    ) -> Classifier:
        """A model of the given lists, or of copies of the case's own."""
        trainer: Callable[..., Classifier] = self.cls
        data = list(self.data) if data is None else data
        return trainer(data, list(self.results) if results is None else results, **self.settings)


def answers_consistently(case: Case) -> None:
    """`classify`, `scores` and their batch forms agree, on a label from the training."""
    model = case.train()
    _expect(all(map(model.canClassify, case.data)), "it cannot classify its own training data")
    labels, scores = _answers(model, case)
    _expect(set(labels) <= set(case.results), "it answers with a label that it never saw")
    _expect(list(map(best, scores)) == labels, "the highest score is not the predicted label")
    _expect(model.classify_many(case.data) == labels, "classify_many differs from classify")
    _expect(model.scores_many(case.data) == scores, "scores_many differs from scores")


def saves_and_loads_to_the_same_answers(case: Case) -> None:
    """Passes also for a classifier that leaves `load` out."""
    model, saved = case.train(), io.StringIO()
    model.save(saved)
    _expect(bool(saved.getvalue()), "save writes nothing")
    if inspect.getattr_static(case.cls, "load") is not inspect.getattr_static(Classifier, "load"):
        first = saved.getvalue().partition("\n")[0]
        is_tree = first.startswith("Feature: ") or first in case.results
        _expect(
            is_tree or bool(modelfile.parse_header(first)), "save must begin 'Classifier: NAME 1'"
        )
        loaded = case.cls.load(io.StringIO(saved.getvalue()))
        _expect(
            _answers(loaded, case) == _answers(model, case), "it answers differently once loaded"
        )


def refuses_what_it_cannot_classify(case: Case) -> None:
    """`classify` raises IllegalArgumentException exactly where `canClassify` says no."""
    model = case.train()
    for point in [Row({"a feature that nothing has": 1}), *(sample[0] for sample in _SAMPLES)]:
        _expect(
            _refuses(partial(model.classify, point)) != model.canClassify(point),
            f"classify and canClassify disagree about a {type(point).__name__}",
        )


def refuses_empty_and_unequal_lists(case: Case) -> None:
    _expect(_refuses(lambda: case.train([], [])), "it trains on empty lists")
    _expect(_refuses(lambda: case.train(results=case.results[1:])), "it trains on too few labels")
    _expect(_refuses(lambda: case.train(data=case.data[1:])), "it trains on too many labels")


def trains_the_same_twice(case: Case) -> None:
    """Also when the second training is on prepared points."""
    first, second = case.train(), case.train(list(case.cls.prepare(case.data)))
    _expect(_answers(first, case) == _answers(second, case), "two trainings answer differently")


def leaves_its_inputs_unchanged(case: Case) -> None:
    data, results = copy.deepcopy((case.data, case.results))
    points = list(data)
    case.train(data, results).classify_many(data)
    # A class with no equality of its own can be compared only by identity.
    before = case.data if points[0].__class__.__eq__ is not object.__eq__ else points
    _expect(data == before and results == case.results, "it changes the lists that it is given")


ALL: list[Callable[[Case], None]] = [
    answers_consistently,
    saves_and_loads_to_the_same_answers,
    refuses_what_it_cannot_classify,
    refuses_empty_and_unequal_lists,
    trains_the_same_twice,
    leaves_its_inputs_unchanged,
]


def run(classifier: type[Classifier] | str | Path | Case, **settings: object) -> None:
    """Run every check. Raises AssertionError, saying what is wrong, at the first that fails."""
    case = classifier if isinstance(classifier, Case) else Case.of(classifier, **settings)
    for check in ALL:
        check(case)


def _answers(model: Classifier, case: Case) -> tuple[list[str], list[dict[str, float]]]:
    return list(map(model.classify, case.data)), list(map(model.scores, case.data))


def _refuses(action: Callable[[], object]) -> bool:
    try:
        action()
    except IllegalArgumentException:
        return True
    return False


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)
