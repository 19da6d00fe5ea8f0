"""Training on and classifying any number of records, a batch at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from attrs import frozen

from classifier import extras, modelfile, registry, settings, shuffling, thresholds
from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.labels import best, same, unify
from classifier.parallel import Workers
from classifier.readers.learnable import learnable
from classifier.readers.record import Body, Record, as_json, to_point
from classifier.scores import finite, probability
from classifier.validation import describe

_Out = TypeVar("_Out")

# A batch ends at this many records or bytes: worth sending to a worker, and quick to finish.
BATCH_RECORDS = 512
BATCH_BYTES = 1_000_000
# Bytes in the first batch. It is smaller, so that the other cores start sooner.
FIRST_BYTES = 150_000
# A cluster's scheduler spends milliseconds on each batch, so those are this many times as large.
CLUSTER_SCALE = 4


@frozen
class Prediction:
    """A model's answer for one record."""

    record: Record
    label: str
    scores: dict[str, float]

    @property
    def probability(self) -> float | None:
        """The chance that the label is right, by the model. None if the model gives no scores."""
        return probability(self.scores, self.label)

    def fields(self) -> dict[str, object]:
        """The answer as JSON holds it, with the input's `id` if it has one."""
        own = {} if self.record.id is None else {"id": as_json(self.record.id)}
        return own | {
            "source": self.record.source,
            "label": self.label,
            "scores": finite(self.scores),
        }

    @property
    def is_wrong(self) -> bool:
        """Whether the label differs from the record's own."""
        return not same(self.label, self.record.true_label())


def predict(
    model: Classifier,
    records: Iterable[Record],
    workers: Workers | None = None,
    threshold: float | None = None,
    spam_label: str | None = None,
) -> Iterator[Prediction]:
    """The model's answers, in order. With a `threshold`, spam is what has log odds above it.

    Raises IllegalArgumentException on data of the wrong kind.
    """

    def checked() -> Iterator[Record]:
        any_mail = Email("")
        for record in records:
            point = any_mail if isinstance(record.body, bytes) else record.body
            if not model.canClassify(point):
                raise IllegalArgumentException(
                    f"{record.source}: this model cannot classify {describe(point)}; "
                    "give it data like the data that it was trained on"
                )
            yield record

    for record, scores in _each(partial(_scores, model), checked(), workers):
        label = (
            best(scores) if threshold is None else thresholds.decide(scores, threshold, spam_label)
        )
        if not isinstance(label, str):
            raise IllegalArgumentException(
                f"{type(model).__name__} answered {label!r}; make it return a label, as a string"
            )
        yield Prediction(record, label, scores)


def examples(
    records: Iterable[Record],
    workers: Workers | None = None,
    cls: type[Classifier] = Classifier,
) -> tuple[list[Any], list[str]]:
    """The records' points, prepared for `cls`, and their labels with one spelling each."""
    data, labels = [], []
    for record, point in _each(partial(_prepared, cls), learnable(records), workers):
        data.append(point)
        labels.append(record.true_label())
    return data, unify(labels)


def train(
    name: str | None,
    records: Iterable[Record],
    assignments: Sequence[str] = (),
    workers: Workers | None = None,
    spam_label: str | None = None,
    *,
    shuffle: int | None = None,
    note: Callable[[str], None] = lambda text: None,
) -> Classifier:
    """Train the named classifier, or with no name the `default_name` for the data.

    `assignments` and `spam_label` are as for `settings.configure`, and `shuffle` is the seed for
    `shuffling.training_order`. `note` hears what was chosen.
    The model remembers the columns of the table that the records came from.
    """
    records = iter(records)
    first = next(records, None)
    if first is None:
        raise IllegalArgumentException("there is nothing to train on; the data holds no examples")
    cls = registry.get(name or default_name(first, note))
    trainer = settings.configure(cls, assignments, spam_label)
    columns: list[modelfile.Columns] = []
    data, labels = examples(_noting_columns(chain([first], records), columns), workers, cls)
    order = shuffling.training_order(labels, shuffle, note)
    model = trainer([data[each] for each in order], [labels[each] for each in order])
    # Where tables differ, a new one must have all that the fullest of them had.
    modelfile.remember(model, max(columns, key=lambda each: len(each.features), default=None))
    return model


def default_name(record: Record, note: Callable[[str], None] = lambda text: None) -> str:
    """`ngram` for text and `cart` for numbers. Raises MissingExtraError if that cannot train."""
    if isinstance(record.body, Email | bytes):
        name, kind = "ngram", "text"
    else:
        name, kind = "cart", "numbers"
        extras.require("sklearn", "cart, the default for numbers,", Setting("classifier", "tree"))
    problem = f"Using the classifier {name}, the default for {kind}"
    note(Advice(problem, "choose another with {}", Setting("classifier")))
    return name


def _noting_columns(records: Iterable[Record], found: list[modelfile.Columns]) -> Iterator[Record]:
    """The records. The columns of each table among them are added to `found`."""
    layout = None
    for record in records:
        if record.layout is not layout and (layout := record.layout):
            found.append(layout.columns)
        yield record


def _each(
    function: Callable[[list[Body]], Sequence[_Out]],
    records: Iterable[Record],
    workers: Workers | None,
) -> Iterator[tuple[Record, _Out]]:
    """Each record with its result. Only the bodies travel to the workers."""
    waiting: deque[list[Record]] = deque()

    def bodies() -> Iterator[list[Body]]:
        for batch in _batches(records, CLUSTER_SCALE if workers and workers.is_cluster else 1):
            waiting.append(batch)
            yield [record.body for record in batch]

    for results in workers.map(function, bodies()) if workers else map(function, bodies()):
        yield from zip(waiting.popleft(), results, strict=True)


def _batches(records: Iterable[Record], scale: int) -> Iterator[list[Record]]:
    batch, size, room = [], 0, FIRST_BYTES
    for record in records:
        batch.append(record)
        size += record.size()
        if len(batch) == scale * BATCH_RECORDS or size >= room:
            yield batch
            batch, size, room = [], 0, min(2 * room, scale * BATCH_BYTES)
    if batch:
        yield batch


def _scores(model: Classifier, bodies: list[Body]) -> list[dict[str, float]]:
    return model.scores_many([to_point(body) for body in bodies])


def _prepared(cls: type[Classifier], bodies: list[Body]) -> Sequence[Any]:
    points = [to_point(body) for body in bodies]
    # Data of the wrong kind is left for the constructor to refuse.
    return cls.prepare(points) if all(isinstance(p, cls.accepts) for p in points) else points
