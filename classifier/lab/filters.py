"""Every installed text classifier, ready to use, and what one of them makes of a typed text."""

from collections.abc import Sequence
from functools import cache

from attrs import frozen

from classifier import files, readers, registry, thresholds
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.evidence import Evidence, Step
from classifier.errors import IllegalArgumentException, one_line
from classifier.lab.counts import Counts
from classifier.lab.sets import SETS
from classifier.labels import find_spam
from classifier.readers import message

SAMPLE_MAILS = "sample:data/emails/train.csv"
#: The name under which the user's own model is offered.
OWN = "your model"
# In characters: more than the header of any real mail.
_HEAD = 65_536


@frozen
class Reading:
    """A classifier's answer, with whichever of a score, evidence and a path it can give."""

    email: Email
    label: str
    spam_label: str | None
    log_odds: float | None
    evidence: list[Evidence]
    path: list[Step]


@frozen
class Filter:
    """A trained classifier, and a phrase that says what it learned from."""

    model: Classifier
    origin: str

    def read(self, text: str) -> Reading:
        """Classify a word, a message, or the source of a whole mail with its headers."""
        if not text.strip():
            raise IllegalArgumentException("type or paste some text first")
        raw = text.lstrip().encode(errors="replace")
        email = message.parse(raw) if message.recognises(raw[:_HEAD]) else Email(text)
        scores = self.model.scores(email)
        spam = self.model.spam_label if isinstance(self.model, Counts) else find_spam(scores)
        log_odds = None
        if isinstance(self.model, Counts):
            log_odds = self.model.log_score(email)  # Its `scores` have the threshold taken off.
        elif spam is not None and len(scores) == 2:
            log_odds = thresholds.log_odds(scores, *thresholds.sides(scores))
        reasons: Sequence[Evidence | Step] = self.model.explain(email) or []
        evidence = [reason for reason in reasons if isinstance(reason, Evidence)]
        path = [reason for reason in reasons if isinstance(reason, Step)]
        return Reading(email, self.model.classify(email), spam, log_odds, evidence, path)


def gather(own: Classifier | None = None) -> tuple[dict[str, Filter], dict[str, str]]:
    """The filters by name, your own and `ratio` first, and why any other name cannot be used.

    Each is its demo model if one ships, and is otherwise trained on the sample mails.
    """
    ready, unusable = {}, {}
    if own is not None:
        if not own.canClassify(Email("")):
            raise IllegalArgumentException("the lab needs a model of text; train one on mail")
        ready[OWN] = Filter(own, "the model that the lab was started with")
    ready["ratio"] = _demo("ratio")
    examples = cache(lambda: readers.load(SAMPLE_MAILS))
    for name in registry.names():
        try:
            if name not in ready and issubclass(Email, registry.get(name).accepts):
                ready[name] = _demo(name) if _has_demo(name) else _train(name, *examples())
        except Exception as error:  # noqa: BLE001  A plugin may raise anything.
            unusable[name] = one_line(error)
    return ready, unusable


def _demo_path(name: str) -> str:
    return f"sample:data/demo/{name}.model"


def _has_demo(name: str) -> bool:
    try:
        return files.find(_demo_path(name)).is_file()
    except FileNotFoundError:
        return False


def _demo(name: str) -> Filter:
    path = _demo_path(name)
    origin = "the demo model, trained on the SpamAssassin public corpus (mail from 2002)"
    return Filter(registry.load(path), origin if _is_shipped(path) else f"this folder's {path}")


def _train(name: str, data: list[Classifiable], labels: list[str]) -> Filter:
    source = "model-written sample messages"
    if not _is_shipped(SAMPLE_MAILS):
        source = f"messages in this folder's {SAMPLE_MAILS}"
    train: type = registry.get(name)
    return Filter(train(list(data), list(labels)), f"trained on the {len(data):,} {source}")


def _is_shipped(path: str) -> bool:
    """False where the working directory has a file of its own under that name."""
    return files.find(path).resolve().is_relative_to(files.find(SETS).resolve().parent.parent)
