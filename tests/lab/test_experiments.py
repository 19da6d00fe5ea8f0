import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email
from classifier.lab import counts, display, sets
from examples.demo_ratio import build
from models import RatioFilter

HAMS = [Email("tea time"), Email("tea cash"), Email("tea"), Email("we've time")]
SPAMS = [Email("cash now"), Email("cash prize tea")]
MODEL = RatioFilter(HAMS + SPAMS, ["ham"] * 4 + ["spam"] * 2)


def test_poisoning_is_training_on_padded_copies_of_the_spam():
    padded = [Email(f"{spam.content} Tea, we've NEW") for spam in SPAMS]
    trained = RatioFilter(HAMS + SPAMS + padded, ["ham"] * 4 + ["spam"] * 4)
    poisoned = counts.poison(MODEL, 2, "Tea, we've NEW tea")
    for word in ["tea", "time", "cash", "now", "prize", "we've", "new"]:
        assert poisoned.spamminess(word) == pytest.approx(trained.spamminess(word))
    assert MODEL.spamminess("tea") == pytest.approx((1 / 2) / (3 / 4))


@given(st.lists(st.sampled_from(["tea", "Cash", "we've", "é", " ", "\n", ",", "-", "_", "<"])))
def test_coloured_pieces_make_up_the_text_and_its_score(parts):
    text = "".join(parts)
    pieces = counts.colour(MODEL, text)
    assert "".join(piece for piece, _ in pieces) == text
    assert sum(log for _, log in pieces) == pytest.approx(MODEL.log_score(Email(text)))


def test_each_set_has_ten_mails_of_both_kinds():
    for mails in sets.load().values():
        assert len(mails) == 10
        assert {mail.label for mail in mails} == {"ham", "spam"}


def test_a_score_at_the_threshold_is_ham():
    mails = [sets.Mail("ham", "unknown", "words"), sets.Mail("spam", "cash", "now")]
    assert [each.label for each in sets.Trial.run(MODEL, mails, 0.0).verdicts] == ["ham", "spam"]


@pytest.mark.parametrize(
    ("score", "shown"),
    [(1, "1"), (0.25, "0.25"), (189_432, "189,000"), (3.1e-8, "3.1&nbsp;×&nbsp;10<sup>−8</sup>")],
)
def test_scores_are_written_for_people(score, shown):
    assert display.odds(math.log(score)) == shown


def test_the_demo_filter_keeps_the_words_of_three_mails_or_more():
    model = build(HAMS + SPAMS, ["ham"] * 4 + ["spam"] * 2)
    assert model.holding == {"ham": {"tea": 3, "cash": 1}, "spam": {"tea": 1, "cash": 2}}
