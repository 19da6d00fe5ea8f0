"""Finishing a partly labelled data set: predictions, their accuracy, and what to label next."""

from collections.abc import Sequence
from statistics import fmean

from attrs import field, frozen

from classifier import audit, bulk
from classifier.audit.held_out import Scores
from classifier.labelling import confidence, suggestions
from classifier.labelling.confidence import Calibration, sureness
from classifier.labels import best, unify
from classifier.parallel import Workers
from classifier.readers import Record
from classifier.readers.learnable import learnable
from classifier.settings import Trainer

# Rows to suggest at a time: a few minutes' work, after which the model can choose better again.
SUGGESTIONS = 20
# The chance of another label, at which a given one looks wrong. Lower, most marks are false alarms.
LOOKS_WRONG = 0.9
# Up to this many examples may each have a label of its own, as a first example of each category.
_FEW_EXAMPLES = 200


@frozen
class Guess:
    """A label from the model, and the chance that it is right."""

    label: str
    probability: float


@frozen(kw_only=True)
class Labelling:
    """What `label` found. Records are named by their positions, from 0."""

    #: The unlabelled records that are most worth labelling next, the most useful first.
    suggested: list[int]
    #: A guess for each unlabelled record. There are none until the data has two labels.
    predicted: dict[int, Guess] = field(factory=dict)
    #: A better guess for each record whose label looks wrong, the likeliest mistake first.
    doubted: dict[int, Guess] = field(factory=dict)
    #: The share of `predicted` that is expected to be right, and the share that very likely is.
    accuracy: float | None = None
    accuracy_at_least: float | None = None


def label(
    train: Trainer,
    records: Sequence[Record],
    suggest: int = SUGGESTIONS,
    workers: Workers | None = None,
) -> Labelling:
    """Learn from every record that has a label, and answer for those whose label is None.

    Raises IllegalArgumentException on data that the classifier cannot train on.
    """
    known = [position for position, record in enumerate(records) if record.label is not None]
    unknown = [position for position, record in enumerate(records) if record.label is None]
    examples = [records[position] for position in known]
    if len(known) > _FEW_EXAMPLES or not unknown:
        examples = list(learnable(examples))
    data, labels = [each.point() for each in examples], unify(e.true_label() for e in examples)

    inputs = [records[position].point() for position in unknown]

    def most_useful(uncertainties: Sequence[float]) -> list[int]:
        return [unknown[i] for i in suggestions.choose(inputs, uncertainties, data, suggest)]

    if len(set(labels)) < 2:
        return Labelling(suggested=most_useful([1.0] * len(unknown)))

    # A label that looks wrong may only be a hard case, so the model that answers learns them all.
    stages = list(audit.reviews(train, data, labels))
    doubted = {known[i]: guess for i, guess in _doubted(stages[-1].scores, labels).items()}
    if not unknown:
        return Labelling(suggested=[], doubted=doubted)

    predictions = bulk.predict(stages[0].model, (records[p] for p in unknown), workers)
    answers, log_odds, uncertainties = zip(
        *((p.label, sureness(p.scores), suggestions.uncertainty(p.scores)) for p in predictions),
        strict=True,
    )
    chances = confidence.chances(train, data, labels, inputs, log_odds)
    return Labelling(
        suggested=most_useful(uncertainties),
        predicted=dict(zip(unknown, map(Guess, answers, chances), strict=True)),
        doubted=doubted,
        accuracy=fmean(chances),
        accuracy_at_least=confidence.lower_bound(fmean(chances), len(known), len(unknown)),
    )


def _doubted(scores: Sequence[Scores], labels: Sequence[str]) -> dict[int, Guess]:
    chances = Calibration.fit(scores, labels).chances(list(map(sureness, scores)))
    return {
        doubt.position: Guess(doubt.suggested, chances[doubt.position])
        for doubt in audit.rank(scores, labels)
        if best(scores[doubt.position]) != doubt.label and chances[doubt.position] >= LOOKS_WRONG
    }
