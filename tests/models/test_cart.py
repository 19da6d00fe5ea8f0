import io
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from classifier import Email, IllegalArgumentException, Row, readers
from models import Cart, ClassificationTree, cart


def errors(model, data, labels):
    return sum(map(str.__ne__, model.classify_many(data), labels))


def test_it_makes_a_quarter_of_the_plain_trees_errors(corpus):
    train, test = (readers.load(corpus("tasks") / f"sms/{part}.csv") for part in ("train", "test"))
    assert errors(Cart(*train), *test) <= errors(ClassificationTree(*train), *test) / 4


@given(st.floats(-1e30, 1e30))
def test_a_converted_threshold_sends_every_number_the_same_way(threshold):
    strict = cart.strict_threshold(threshold)
    assert float(np.float32(math.nextafter(strict, -math.inf))) <= threshold
    assert float(np.float32(strict)) > threshold


def test_the_saved_tree_answers_as_scikit_learns_pruned_one():
    table, targets = make_classification(900, 6, n_informative=4, flip_y=0.2, random_state=1)
    rows = [Row({f"x{n}": value for n, value in enumerate(row)}) for row in table]
    saved = io.StringIO()
    Cart(rows[:500], list(map(str, targets[:500]))).save(saved)
    price = cart._best_price(table[:500].astype(np.float32), targets[:500])
    theirs = DecisionTreeClassifier(random_state=0, ccp_alpha=price).fit(table[:500], targets[:500])
    ours = ClassificationTree(io.StringIO(saved.getvalue()))
    assert price > 0
    assert ours.classify_many(rows) == list(map(str, theirs.predict(table)))


def test_pruning_one_tree_counts_the_errors_of_growing_one_for_each_price():
    table, targets = make_classification(400, 6, flip_y=0.2, random_state=2)
    train, test = (table[:200], targets[:200]), (table[200:], targets[200:])
    grown = [(cart._grow(*train, price).predict(test[0]) != test[1]).sum() for price in cart.PRICES]
    assert list(cart._pruned_errors(cart._grow(*train), *test)) == grown


def test_tiny_and_empty_data_still_train():
    assert Cart([Email("a"), Email("b")], ["x", "y"]).classify(Email("b")) == "y"
    assert Cart([Email("")] * 3, ["x", "y", "y"]).classify(Email("b")) == "y"


@pytest.mark.parametrize(
    ("other", "message"), [(Row({"y": 1}), "same features"), (Row({"x": 1e300}), "up to 3e38")]
)
def test_what_scikit_learn_cannot_hold_is_refused(other, message):
    with pytest.raises(IllegalArgumentException, match=message):
        Cart([Row({"x": 1}), other], ["a", "b"])
