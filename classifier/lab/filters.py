"""Every installed classifier of text, ready to use."""

from functools import cache

from attrs import frozen

from classifier import files, readers, registry
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException, one_line

SAMPLE_MAILS = "sample:data/emails/train.csv"
DEMO_MODELS = "sample:data/demo"
#: The name under which the user's own model is offered.
OWN = "your model"
#: The classifiers that ship a demo model, and what it learned from.
DEMOS = {
    "ratio": "the SpamAssassin public corpus (mail from 2002)",
    "ngram": "public corpora of mail, text messages and comments",
}


@frozen
class Filter:
    """A trained classifier, and a phrase that says what it learned from."""

    model: Classifier
    origin: str


def gather(own: Classifier | None = None) -> tuple[dict[str, Filter], dict[str, str]]:
    """The filters by name, your own and `ratio` first, and why any other name cannot be used.

    Each is its demo model if one ships, and is otherwise trained on the sample mails.
    A classifier that is to be trained only when it is named is left out.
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
            if name not in ready and _is_offered(registry.get(name)):
                ready[name] = _demo(name) if name in DEMOS else _train(name, *examples())
        except Exception as error:  # noqa: BLE001  A plugin may raise anything.
            unusable[name] = one_line(error)
    return ready, unusable


def _is_offered(cls: type[Classifier]) -> bool:
    return issubclass(Email, cls.accepts) and not cls.only_when_named


def _demo(name: str) -> Filter:
    model = registry.load(files.find(DEMO_MODELS) / f"{name}.model")
    return Filter(model, f"the demo model, trained on {DEMOS[name]}")


def _train(name: str, data: list[Classifiable], labels: list[str]) -> Filter:
    train: type = registry.get(name)
    origin = f"trained on the {len(data):,} model-written sample messages"
    return Filter(train(list(data), list(labels)), origin)
