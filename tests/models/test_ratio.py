import json
import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier import Email, IllegalArgumentException, readers
from models import RatioFilter, ratio

DATA = [Email("Loan loan now"), Email("your loan"), Email("your lunch"), Email("lunch"), Email("")]
LABELS = ["spam", "spam", "ham", "ham", "ham"]


@pytest.mark.parametrize("task", ["sms", "enron1"])
def test_the_labs_figures(corpus, shared, task):
    expected = json.loads((shared / "expected/ratio-filter.json").read_text())[task]
    model = RatioFilter(*readers.load(corpus("tasks") / task / "train.csv"))
    found = {word: model.spamminess(word) for word in expected["spamminess"]}
    assert found == pytest.approx(expected["spamminess"], rel=1e-9)
    data, labels = readers.load(corpus("tasks") / task / "test.csv")
    pairs = Counter(zip(labels, model.classify_many(data), strict=True))
    assert pairs["ham", "spam"] == expected["ham_flagged"]
    assert pairs["spam", "ham"] == expected["spam_missed"]


def test_the_labs_first_step():
    assert ratio.words("Your loan request approved!") == ["your", "loan", "request", "approved"]
    assert ratio.words("'Money-back' a--b don't x_y") == ["money-back", "a", "b", "don't", "x", "y"]


@settings(max_examples=400)
@given(st.text("aB1'- _.\n", max_size=12))
def test_plain_text_has_the_same_words_as_accented_text(text):
    assert [*ratio.words(text), "é"] == ratio.words(f"{text} É")


def test_the_four_steps_worked_by_hand():
    model = RatioFilter(DATA, LABELS, threshold=50)
    assert [model.spamminess(word) for word in ("LOAN", "your", "new")] == pytest.approx(
        [6, 1.5, 1]
    )
    mail = Email("Your loan, loan!")
    assert model.score(mail) == pytest.approx(54)
    assert model.scores(mail) == pytest.approx({"ham": 0, "spam": math.log(54 / 50)})
    assert [(e.text, e.label) for e in model.explain(mail)] == [("loan", "spam"), ("your", "spam")]
    assert [e.text for e in model.most_telling()] == ["loan", "lunch", "now", "your"]


@pytest.mark.parametrize(("ham", "spam"), [("ham", "spam"), ("valid", "Spam"), ("0", "1")])
def test_a_score_at_the_threshold_is_ham_whatever_the_labels(ham, spam):
    assert RatioFilter(DATA[1:3], [spam, ham]).classify(Email("unseen")) == ham


def test_a_million_words_do_not_overflow():
    model, mail = RatioFilter(DATA, LABELS), Email("loan " * 10**6)
    assert model.score(mail) == math.inf
    assert model.log_score(mail) == pytest.approx(10**6 * math.log(6))


def test_other_labels_need_the_spam_named():
    with pytest.raises(IllegalArgumentException, match="spam_label"):
        RatioFilter(DATA[1:3], ["junk", "good"])
    assert RatioFilter(DATA[1:3], ["junk", "good"], spam_label="Junk").spamminess("loan") == 2
    with pytest.raises(IllegalArgumentException, match="two labels"):
        RatioFilter(DATA[:3], ["spam", "ham", "eggs"])


@pytest.mark.parametrize("threshold", [0, -1, math.inf, math.nan])
def test_a_threshold_is_above_zero(threshold):
    with pytest.raises(IllegalArgumentException, match="threshold"):
        RatioFilter(DATA, LABELS, threshold)


def test_a_typographic_apostrophe_is_the_plain_one():
    model = RatioFilter([Email("I’ve left"), Email("win cash")], ["ham", "spam"])
    assert (
        model.score(Email("I've")) == model.score(Email("I’ve")) == model.spamminess("I’ve") == 0.5
    )
