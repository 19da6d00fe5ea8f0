import math

import pytest

from classifier import scores


@pytest.mark.parametrize(
    ("logs", "expected"),
    [
        ({"a": math.log(3) - 5000, "b": -5000, "c": -5000}, pytest.approx(0.6)),
        ({"a": 0.0, "b": -math.inf}, 1),
        ({"a": 0.0, "b": math.inf}, 0),
        ({"a": 0.0}, None),
    ],
)
def test_a_probability_is_the_labels_share_at_any_scale(logs, expected):
    assert scores.probability(logs, "a") == expected
