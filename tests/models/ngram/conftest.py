import io

import pytest

from classifier import readers
from models import NgramClassifier


@pytest.fixture(scope="package")
def sms(corpus):
    """The training examples of the SMS task, as two lists."""
    return readers.load(corpus("tasks") / "sms/train.csv")


@pytest.fixture(scope="package")
def model(sms):
    """Trained on the first 1,200 of `sms`. Do not teach it; take a `reloaded` copy."""
    return NgramClassifier(sms[0][:1200], sms[1][:1200])


@pytest.fixture(scope="package")
def saved():
    def save(model):
        stream = io.StringIO()
        model.save(stream)
        return stream.getvalue()

    return save


@pytest.fixture(scope="package")
def reloaded(saved):
    return lambda model: NgramClassifier.load(io.StringIO(saved(model)))


@pytest.fixture(scope="package")
def padding(sms):
    """Forty innocent messages that `model` has not seen, as one text."""
    innocent = [x.content for x, label in list(zip(*sms, strict=True))[1200:] if label == "ham"]
    return " ".join(innocent[:40])
