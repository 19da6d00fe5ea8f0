"""Ranking classifiers on the same data, by a test set or by cross-validation."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, product

from attrs import frozen

from classifier import bulk, folds, registry, shuffling
from classifier.errors import Advice, IllegalArgumentException, Setting, message, one_line, prefixed
from classifier.evaluation import Evaluation
from classifier.labels import unify
from classifier.parallel import Workers
from classifier.readers import Record
from classifier.validation import check_training

#: Records to train on, and records to test on.
Trial = tuple[Sequence[Record], Sequence[Record]]
#: For one classifier in one trial: the seconds taken and each answer, or what went wrong.
Outcome = tuple[float, list[tuple[str, dict[str, float]]]] | str


@frozen
class Result:
    """One classifier's answers on data that it had not seen, and its time to train and answer."""

    name: str
    predictions: list[bulk.Prediction]
    evaluation: Evaluation
    seconds: float

    def summary(self) -> dict[str, object]:
        """The figures, as JSON holds them."""
        own = {"name": self.name, "errors": self.evaluation.errors, "seconds": self.seconds}
        return own | self.evaluation.summary()


def cross_validation(records: Sequence[Record], seed: int = 0) -> list[Trial]:
    """Trials in which each record is tested once, with each label spread evenly over them."""
    labels = unify(record.true_label() for record in records)
    if sum(count > 1 for count in Counter(labels).values()) < 2:
        raise IllegalArgumentException(
            Advice(
                "cross-validation needs two labels with two examples each",
                "add more, or give {}",
                Setting("test"),
            )
        )
    return [
        ([records[position] for position in rest], [records[position] for position in tested])
        for rest, tested in folds.splits(labels, seed)
    ]


def compare(
    records: Iterable[Record],
    test: Iterable[Record] | None = None,
    names: Sequence[str] = (),
    *,
    seed: int = 0,
    shuffle: int | None = None,
    spam_label: str | None = None,
    workers: Workers | None = None,
    note: Callable[[str], None] = lambda text: None,
) -> list[Result]:
    """The named classifiers, or all that suit the data, from the fewest errors to the most.

    `seed` deals the folds, and `shuffle` is the seed for `shuffling.training_order`.
    A named one that fails raises IllegalArgumentException; any other is left out, with a `note`.
    """
    parsed = _parsed(records, workers)
    order = shuffling.training_order([record.true_label() for record in parsed], shuffle, note)
    training = [parsed[position] for position in order]
    trials = (
        cross_validation(training, seed) if test is None else [(training, _parsed(test, workers))]
    )
    chosen = list(dict.fromkeys(names)) or [n for n in registry.names() if _suits(n, training[0])]
    run = partial(_run, trials, spam_label)
    jobs = product(chosen, range(len(trials)))
    outcomes = workers.map(run, jobs) if workers else map(run, jobs)

    results, failures = [], []
    for name in chosen:
        own = [next(outcomes) for _ in trials]
        if failure := next((each for each in own if isinstance(each, str)), None):
            failures.append(failure)
            continue
        seconds, answers = zip(*(each for each in own if not isinstance(each, str)), strict=True)
        tested = chain.from_iterable(test for _, test in trials)
        predictions = [bulk.Prediction(r, *a) for r, a in zip(tested, chain(*answers), strict=True)]
        results.append(Result(name, predictions, Evaluation.of(predictions), sum(seconds)))
    if failures and (names or not results):
        raise IllegalArgumentException(failures[0])
    for failure in failures:
        note(prefixed("left out ", failure))
    return sorted(results, key=lambda result: (result.evaluation.errors, result.seconds))


def _parsed(records: Iterable[Record], workers: Workers | None) -> list[Record]:
    records = list(records)
    data, labels = bulk.examples(records, workers)
    check_training(data, labels, min_labels=1)
    return list(map(Record, (record.source for record in records), labels, data))


def _suits(name: str, record: Record) -> bool:
    try:
        cls = registry.get(name)
    except IllegalArgumentException:
        return True  # Its trial will say what is broken.
    return isinstance(record.body, cls.accepts) and not cls.only_when_named


def _run(trials: Sequence[Trial], spam_label: str | None, job: tuple[str, int]) -> Outcome:
    name, trial = job
    training, test = trials[trial]
    try:
        started = time.perf_counter()
        model = bulk.train(name, training, spam_label=spam_label)
        answers = [(each.label, each.scores) for each in bulk.predict(model, test)]
    except IllegalArgumentException as error:
        return message(error, name)
    except Exception as error:  # noqa: BLE001 - A broken plugin breaks only itself.
        return f"{name}: {type(error).__name__}: {one_line(error)}"
    return time.perf_counter() - started, answers
