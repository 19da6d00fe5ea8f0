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
