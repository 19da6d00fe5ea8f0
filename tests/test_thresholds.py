import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import IllegalArgumentException, thresholds

values = st.lists(
    st.integers(-3, 3).map(float) | st.integers().map(lambda n: n % 10**15 / 1e9 - 5e5),
    min_size=1,
    max_size=12,
)


@given(values, values, st.floats(0, 1))
def test_no_other_threshold_meets_a_goal_at_less_cost(hams, spams, rate):
    def cost(cut):
        return sum(h > cut for h in hams), sum(s <= cut for s in spams)

    odds, is_spam = hams + spams, [False] * len(hams) + [True] * len(spams)
    costs = [cost(cut) for cut in [-math.inf, *odds]]
    allowed = int(rate * len(hams) + 1e-9)
    best = [
        min(c for c in costs if c[1] == 0),
        min(c for c in costs if c[0] == 0),
        min((c for c in costs if c[0] <= allowed), key=lambda c: c[::-1]),
    ]
    found = [*thresholds.find(odds, is_spam), thresholds.losing_at_most(rate, odds, is_spam)]
    assert [(each.ham_lost, each.spam_missed) for each in found] == best
    assert [cost(thresholds.parse_odds(each.odds)) for each in found] == best


def test_odds_past_a_floats_range_are_read_and_written():
    assert thresholds.parse_odds("1e5000") == pytest.approx(5000 * math.log(10))
    assert thresholds.format_odds(-5000 * math.log(10)) == "1e-5000"
    assert thresholds.format_odds(math.log(1200)) == "1200"


@pytest.mark.parametrize("text", ["0", "-1", "inf", "nan", "lots", ""])
def test_odds_are_above_zero(text):
    with pytest.raises(IllegalArgumentException, match="above 0"):
        thresholds.parse_odds(text)


def test_a_threshold_needs_both_labels():
    with pytest.raises(IllegalArgumentException, match="both ham and spam"):
        thresholds.find([1.0], [True])


@pytest.mark.parametrize(
    ("text", "odds"),
    [
        ("189,000", 189_000),
        (" 1,234,567.5 ", 1_234_567.5),
        ("1.62 × 10^10", 1.62e10),
        ("1.62x10^-3", 1.62e-3),
        ("1.28\xa0×\xa010⁻¹³", 1.28e-13),
        ("1.28\xa0×\xa010−13", 1.28e-13),
    ],
)
def test_odds_are_read_as_the_lab_prints_them(text, odds):
    assert thresholds.parse_odds(text) == pytest.approx(math.log(odds))


@pytest.mark.parametrize("text", ["0,001", "1,5", "189,", "18,90", "2 × 1000", "1e" + "9" * 18])
def test_a_doubtful_spelling_is_refused_and_not_guessed(text):
    with pytest.raises(IllegalArgumentException, match="such as"):
        thresholds.parse_odds(text)


@given(st.sampled_from(["1", "189000", "0.25", "1.62e10"]), st.integers(-11, 0), st.integers(-9, 9))
def test_a_rounded_score_stays_on_its_side_of_the_threshold(typed, power, steps):
    threshold = thresholds.parse_odds(typed)
    shown = float(thresholds.format_beside(threshold + steps * 10.0**power, threshold))
    assert (shown > float(typed), shown < float(typed)) == (steps > 0, steps < 0)


@pytest.mark.parametrize("typed", ["1", "3", "189432.5", "0.1", "1.0000001", "1.62e-400"])
def test_a_threshold_is_written_back_as_it_was_typed(typed):
    assert thresholds.format_exactly(thresholds.parse_odds(typed)) == typed
