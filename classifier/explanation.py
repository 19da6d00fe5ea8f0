"""One answer's evidence, cut down to what a person can read, and still adding up."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from attrs import frozen

from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.evidence import Evidence, Origin, Step, strongest, weigh
from classifier.errors import IllegalArgumentException
from classifier.labels import ranked


@runtime_checkable
class HasSpamScores(Protocol):
    """A classifier that works as the lab's handout does: it multiplies its words' SpamScores."""

    threshold: float

    def spamminess(self, word: str) -> float: ...

    def log_score(self, email: Classifiable) -> float: ...


@frozen
class Explanation:
    """A tree's steps; or the heaviest evidence each way, and the rest of it as one piece."""

    reasons: Sequence[Evidence | Step]
    #: All the evidence together, for the label that it favours. None for a tree.
    total: Evidence | None
    #: The part of the text that decided, and where it starts. None if all of it did.
    stretch: tuple[int, str] | None


def explain(model: Classifier, point: Classifiable, top: int = 10) -> Explanation:
    """Why the model answers as it does, with `top` pieces of text for each label.

    Raises IllegalArgumentException if the classifier cannot say.
    """
    reasons = model.explain(point)
    if reasons is None:
        raise IllegalArgumentException("this classifier does not explain its answers")
    evidence = [each for each in reasons if isinstance(each, Evidence)]
    if not evidence:
        return Explanation(reasons, None, None)
    labels = [*ranked(model.scores(point)), *(each.label for each in evidence)]
    label, rival, *_ = *dict.fromkeys(labels), ""

    def together(text: str, pieces: Sequence[Evidence]) -> list[Evidence]:
        net = sum(each.weight if each.label == label else -each.weight for each in pieces)
        return weigh([(text, net)], label, rival, Origin.OTHER)

    start = [each for each in evidence if each.origin is Origin.PRIOR]
    unwritten = [each for each in evidence if each.origin is Origin.OTHER]
    written = [each for each in evidence if each.origin in (Origin.CONTENT, Origin.HEADERS)]
    shown = strongest(written, top)
    kept = set(map(id, shown))
    rest = [each for each in written if id(each) not in kept]
    total, *_ = *together("total", evidence), Evidence("total", label, 0.0, Origin.OTHER)
    listed = [*start, *shown, *together(f"{len(rest)} more", rest), *unwritten]
    return Explanation(listed, total, _stretch(model, point))


def _stretch(model: Classifier, point: Classifiable) -> tuple[int, str] | None:
    span = model.deciding_stretch(point)
    if span is None or not isinstance(point, Email):
        return None
    return span.start or 0, point.content[span]
