import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, Split, thresholds
from classifier.core.evidence import Step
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


@pytest.mark.parametrize("spams", [1, 20_000])
def test_poisoning_moves_no_word_but_the_padding(spams):
    poisoned = counts.poison(MODEL, spams, "zzzz")
    for word in ["tea", "time", "cash", "now", "prize", "we've"]:
        assert poisoned.spamminess(word) == MODEL.spamminess(word)
    assert poisoned.spamminess("zzzz") > 1


@given(st.lists(st.integers(-9000, 9000).map(lambda n: n / 100), min_size=2, max_size=10))
def test_the_slider_reaches_every_result_that_a_threshold_can_give(scores):
    verdicts = [sets.Verdict(sets.Mail("ham", "", ""), score, "ham") for score in scores]
    slider = display.Slider.for_threshold(display.Axis(10), sets.Trial(0.0, verdicts, None, None))
    flagged = [sum(s > thresholds.parse_odds(stop) for s in scores) for stop in slider.stops]
    assert set(flagged) == {sum(s > cut for s in scores) for cut in [-math.inf, *scores]}
    assert flagged == sorted(flagged, reverse=True)
    assert slider.stops[slider.position] == "1"


@pytest.mark.parametrize(
    ("value", "threshold", "shown"),
    [(1 / 3, 0.1, ["33.3", "10"]), (1 / 3, 0.33334, ["33.333", "33.334"]), (1, 1, ["100", "100"])],
)
def test_a_trees_rounded_shares_agree_with_the_way_taken(value, threshold, shown):
    assert display.percents(Step(Split("wordPercent~a", threshold), value)) == shown


@given(st.lists(st.sampled_from(["tea", "Cash", "we've", "é", " ", "\n", ",", "-", "_", "<"])))
def test_coloured_pieces_make_up_the_text_and_its_score(parts):
    text = "".join(parts)
    pieces = counts.colour(MODEL, text)
    assert "".join(piece for piece, _ in pieces) == text
    assert sum(log or 0 for _, log in pieces) == pytest.approx(MODEL.log_score(Email(text)))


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
    assert display.odds(math.log(score), 0.0) == shown


def test_the_demo_filter_keeps_the_words_of_three_mails_or_more():
    model = build(HAMS + SPAMS, ["ham"] * 4 + ["spam"] * 2)
    assert model.holding == {"ham": {"tea": 3, "cash": 1}, "spam": {"tea": 1, "cash": 2}}
