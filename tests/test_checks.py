import io
import itertools

import pytest

from classifier import Classifier, Email, IllegalArgumentException, Row, checks, registry
from classifier.validation import check_training
from models import ClassificationTree


class Commonest(Classifier):
    """The least that a plugin can be."""

    def __init__(self, data, results):
        self.label = max(check_training(data, results), key=results.count)

    def canClassify(self, input):
        return True

    def classify(self, input):
        return self.label

    def save(self, stream):
        stream.write(self.label)


class Forgetful(Commonest):
    @classmethod
    def load(cls, stream):
        return cls([Email("")] * 3, ["ham", "spam", "spam"])


class Headless(Forgetful):
    def save(self, stream):
        stream.write("{}")


class Careless(Commonest):
    def __init__(self, data, results):
        self.label = "ham"


class Moody(Commonest):
    moods = itertools.cycle(["ham", "spam"])

    def __init__(self, data, results):
        super().__init__(data, results)
        self.label = next(self.moods)


class Meddling(Commonest):
    def __init__(self, data, results):
        super().__init__(data, results)
        results.sort()


class Boastful(Commonest):
    def canClassify(self, input):
        return isinstance(input, Email)


class Torn(Commonest):
    def scores(self, input):
        return {"ham": 0, "spam": 1}


@pytest.mark.parametrize("check", checks.ALL)
@pytest.mark.parametrize("name", registry.names())
def test_every_registered_classifier_passes(name, check):
    check(checks.Case.of(name))


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        (Forgetful, "once loaded"),
        (Headless, "must begin"),
        (Careless, "empty lists"),
        (Moody, "two trainings"),
        (Meddling, "changes the lists"),
        (Boastful, "disagree"),
        (Torn, "highest score"),
    ],
)
def test_each_fault_is_found(plugin, message):
    with pytest.raises(AssertionError, match=message):
        checks.run(plugin)


def test_three_methods_make_a_plugin():
    checks.run(Commonest)
    model = checks.Case.of(Commonest).train()
    assert model.scores(Email("")) == {"ham": 0}
    assert model.explain(Email("")) is model.most_telling() is None
    with pytest.raises(IllegalArgumentException, match="cannot be loaded"):
        Commonest.load(io.StringIO())


def test_a_plugins_own_batch_method_is_used():
    class Batching(Commonest):
        def classify_many(self, inputs):
            return ["batched"] * len(inputs)

    assert checks.Case.of(Batching).train().scores_many([Email("")]) == [{"batched": 0}]


def test_a_plugin_for_other_points_brings_its_own_case():
    class Picky(Commonest):
        accepts = (int,)

    with pytest.raises(IllegalArgumentException, match="Case of your own"):
        checks.run(Picky)
    checks.run(checks.Case(ClassificationTree, [Row({"x": 1}), Row({"x": 2})], ["a", "b"]))
