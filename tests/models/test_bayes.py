import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, IllegalArgumentException, readers
from models import NaiveBayes

DATA = [Email("a a b"), Email("c"), Email("b c c")]
LABELS = ["ham", "spam", "spam"]


@pytest.mark.parametrize("delta", ["0.7", "0.3"])
def test_the_exercises_figures(corpus, shared, delta):
    expected = json.loads((shared / "expected/naive-bayes.json").read_text())[delta]
    folder = corpus("saarland")
    hams, spams = readers.load(folder / "ham_training"), readers.load(folder / "spam_training")
    model = NaiveBayes(
        hams[0] + spams[0], hams[1] + spams[1], float(delta), folder / "vocab_100000.wl"
    )
    for word, by_label in expected["probability"].items():
        found = {label: model.probability(word, label) for label in by_label}
        assert found == pytest.approx(by_label, rel=1e-9, abs=0)
    data, _ = readers.load(folder / "ham_spam_testing")
    for mail, scores in zip(data, expected["first_log_scores"], strict=False):
        assert model.scores(mail) == pytest.approx(scores, rel=1e-9)
    assert "".join(label[0] for label in model.classify_many(data)) == expected["predictions"]


def test_the_formula_worked_by_hand():
    model = NaiveBayes(DATA, LABELS, delta=0.5)
    assert model.probability("a", "ham") == pytest.approx(1.5 / 3 + 0.5 * 2 / 3 / 3)
    assert model.scores(Email("c unknown"))["ham"] == pytest.approx(math.log(1 / 3 * 1 / 9))
    assert model.probability("unknown", "ham") == 0


@given(
    st.lists(st.text("abc ", max_size=12), min_size=3, max_size=3),
    st.floats(0.01, 1),
    st.sets(st.text("abc", min_size=1, max_size=2), min_size=1),
)
def test_each_labels_probabilities_sum_to_one(texts, delta, vocabulary):
    model = NaiveBayes(list(map(Email, texts)), ["x", "y", "z"], delta, vocabulary)
    for label in "xyz":
        assert sum(model.probability(word, label) for word in vocabulary) == pytest.approx(1)


def test_a_million_words_do_not_underflow():
    scores = NaiveBayes(DATA, LABELS).scores(Email("c " * 10**6))
    assert -math.inf < scores["ham"] < scores["spam"] < 0


def test_the_evidence_adds_up_to_the_scores():
    model, mail = NaiveBayes(DATA, LABELS), Email("a c c unknown")
    weights = {item.text: (item.label, item.weight) for item in model.explain(mail)}
    scores = model.scores(mail)
    assert (weights["c"][0], weights["a"][0]) == ("spam", "ham")
    margin = weights["c"][1] - weights["a"][1] + math.log(2)
    assert margin == pytest.approx(scores["spam"] - scores["ham"])
    # By hand, the ratios are 5.05 for a, 4.45 for c and 1.33 for b.
    assert [item.text for item in model.most_telling()] == ["a", "c", "b"]


@pytest.mark.parametrize("delta", [0, -1, 1.1, math.nan])
def test_delta_is_above_zero_and_at_most_one(delta):
    with pytest.raises(IllegalArgumentException, match="delta"):
        NaiveBayes(DATA, LABELS, delta)


def test_an_unknown_label_has_no_probabilities():
    with pytest.raises(IllegalArgumentException, match="ham, spam"):
        NaiveBayes(DATA, LABELS).probability("a", "eggs")
