"""Email, Weather, Row and Split."""

import csv
import math

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import (
    Classifiable,
    DataLoader,
    Email,
    IllegalArgumentException,
    InseparableError,
    Row,
    Split,
    Weather,
)

numbers = st.floats(allow_nan=False, allow_infinity=False)
emails = (
    st.lists(st.sampled_from(["a", "b", "Aa", "BB", "c~d", "é", "😀"])).map(" ".join).map(Email)
)
weathers = st.builds(Weather, numbers, numbers, numbers)
rows = st.fixed_dictionaries({"x": numbers, "y": numbers}).map(Row)


def test_the_assignments_mail_is_one_fifteenth_here():
    mail = Email("hello, i am here at your office but the door is locked. are you there?")
    assert mail.get("wordPercent~here") == 1 / 15
    assert mail.get("wordPercent~dolphin") == mail.get("wordPercent~hello") == 0
    assert mail.getFeatures() == {"wordPercent"}


def test_a_word_is_all_that_follows_the_first_tilde():
    assert Email("a~b ~ a").get("wordPercent~a~b") == 1 / 3
    assert Split("wordPercent~a~b", 1).getFeature() == "wordPercent"


def test_an_empty_mail_has_no_share_of_any_word():
    assert Email("").get("wordPercent~a") == 0.0
    assert Email("").partition(Email("a")) == Split("wordPercent~a", 0.5)


def test_partitions_are_javas(corpus, shared):
    data = DataLoader(corpus("course") / "data/emails/test.csv", 0, Email.toClassifiable).getData()
    with (shared / "expected/partitions.tsv").open(encoding="utf-8") as file:
        expected = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    assert len(expected) == 593
    for one, other, feature, threshold in expected:
        split = data[int(one)].partition(data[int(other)])
        assert str(split) == f"Feature: {feature}\nThreshold: {threshold}"


@given(st.one_of(*(st.tuples(kind, kind) for kind in (emails, weathers, rows))))
def test_partition_is_symmetric_and_parts_its_points(pair):
    one, other = pair
    try:
        split = one.partition(other)
    except InseparableError:
        with pytest.raises(InseparableError):
            other.partition(one)
    else:
        assert split == other.partition(one)
        assert split.evaluate(one) != split.evaluate(other)


def test_neighbouring_floats_are_parted():
    above = math.nextafter(1, 2)
    assert Row({"x": 1}).partition(Row({"x": above})) == Split("x", above)


def test_a_tie_between_numbers_goes_to_the_first_name():
    assert Weather(0, 0, 0).partition(Weather(2, 2, 2)) == Split("humidity", 1)


@pytest.mark.parametrize("point", [Email("a"), Weather(1, 2, 3), Row({"x": 1})])
def test_points_are_frozen_values_that_refuse_what_is_foreign(point):
    assert isinstance(point, Classifiable)
    assert len({point, attrs.evolve(point)}) == 1
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        setattr(point, attrs.fields(type(point))[0].name, None)
    with pytest.raises(IllegalArgumentException, match="no feature"):
        point.get("wordPercent")
    with pytest.raises(IllegalArgumentException, match="cannot part"):
        point.partition(Row({"other": 1}))
    with pytest.raises(InseparableError):
        point.partition(point)


@pytest.mark.parametrize("value", [math.nan, math.inf, "x", None])
def test_a_feature_is_a_finite_number(value):
    with pytest.raises(IllegalArgumentException, match="finite"):
        Row({"x": value})


def test_converters_read_the_courses_columns():
    row = ["date", "Foggy", "rain", "9.5", "7", "0.89", "14"]
    assert Weather.toClassifiable(row) == Weather(temperature=9.5, humidity=0.89, windSpeed=14)
    assert Email.toClassifiable(row) == Email("Foggy")
    for kind in Email, Weather:
        with pytest.raises(IllegalArgumentException):
            kind.toClassifiable(["ham"])


def test_a_split_sends_only_what_is_below_it_left():
    split = Split("x", Split.midpoint(3, 1))
    assert split.getThreshold() == 2
    assert [split.evaluate(Row({"x": x})) for x in (1, 2, 3)] == [True, False, False]
    assert split.toString() == "Feature: x\nThreshold: 2.0"
