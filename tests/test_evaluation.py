"""Evaluation and comparison."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from classifier import Email, IllegalArgumentException, comparison, registry
from classifier.bulk import Prediction
from classifier.evaluation import Evaluation
from classifier.readers import Record
from models import NaiveBayes


def records(*labels):
    return [Record(str(n), label, Email(f"{label} {n}")) for n, label in enumerate(labels)]


def evaluated(truth, odds):
    answers = [("spam" if each > 0 else "ham", {"ham": 0, "spam": each}) for each in odds]
    return Evaluation.of(Prediction(r, *a) for r, a in zip(records(*truth), answers, strict=True))


@given(st.lists(st.tuples(st.sampled_from(["ham", "spam"]), st.integers(-2, 2))))
def test_the_figures_are_scikit_learns(pairs):
    truth, odds = zip(*pairs, ("ham", -1), ("spam", 1), strict=True)
    found = evaluated(truth, odds)
    assert found.auc == pytest.approx(metrics.roc_auc_score(truth, odds))
    assert metrics.auc(*zip(*found.curve.points(), strict=True)) == pytest.approx(found.auc)
    assert found.accuracy == metrics.accuracy_score(truth, found.predicted)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, found.predicted, average=None
    )
    assert [found.precision("spam"), found.recall("spam")] == [precision[1], recall[1]]
    assert [found.f1("spam"), found.macro_f1] == pytest.approx([f1[1], f1.mean()])


def test_labels_are_spelled_as_the_model_spells_them():
    found = evaluated(["HAM", "Spam ", "spam"], [-1, 1, -1])
    assert found.confusion == {"ham": {"ham": 1, "spam": 0}, "spam": {"ham": 1, "spam": 1}}
    assert found.baseline() == ("spam", 2 / 3)
    assert found.merged == {"HAM": "ham", "Spam": "spam"}


def test_what_does_not_apply_is_none():
    found = evaluated(["ham"], [-1])
    assert found.auc is found.precision("spam") is found.recall("spam") is found.f1("spam") is None
    assert found.macro_f1 == 1


def test_labels_that_the_model_lacks_are_refused():
    with pytest.raises(IllegalArgumentException, match="labelled 0, 1, but the model knows"):
        evaluated(["0", "1"], [1, 1])
    with pytest.raises(IllegalArgumentException, match="'eggs' is not ham or spam"):
        evaluated(["ham", "eggs"], [1, 1]).odds()
    with pytest.raises(IllegalArgumentException, match="nothing to test"):
        evaluated([], [])


def test_cross_validation_tests_each_record_once_on_a_model_that_never_saw_it():
    data = records(*["ham"] * 15, *["spam"] * 5)
    trials = comparison.cross_validation(data)
    assert Counter(record for _, test in trials for record in test) == Counter(data)
    for training, test in trials:
        assert set(training) == set(data) - set(test)
        assert Counter(record.label for record in test) == {"ham": 3, "spam": 1}
    assert trials == comparison.cross_validation(data) != comparison.cross_validation(data, seed=1)
    with pytest.raises(IllegalArgumentException, match="two examples each"):
        comparison.cross_validation(records("ham", "ham", "spam"))


def test_a_plugin_that_crashes_is_left_out_unless_it_was_asked_for(monkeypatch):
    class Crashing(NaiveBayes):
        def scores(self, input):
            raise KeyError("oops")

    monkeypatch.setattr(registry, "_registered", {"crash": Crashing})
    notes, data = [], records(*"abc" * 4)
    names = {result.name for result in comparison.compare(data, data, note=notes.append)}
    assert names == {"bayes", "cart", "ngram", "tree"}
    assert notes[0] == "left out crash: KeyError: 'oops'"
    assert notes[1].startswith("left out ratio: expected two labels")
    with pytest.raises(IllegalArgumentException, match="oops"):
        comparison.compare(data, data, ["bayes", "crash"])
