import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.core import java


@pytest.mark.parametrize(
    ("number", "spelling"),
    [
        (0.125, "0.125"),
        (0.0005, "5.0E-4"),
        (0.001, "0.001"),
        (1e7, "1.0E7"),
        (9999999.0, "9999999.0"),
        (-12345678.9, "-1.23456789E7"),
        (0.000999999, "9.99999E-4"),
        (1e23, "1.0E23"),
        (-0.0, "-0.0"),
        (5e-324, "4.9E-324"),
        (1.7976931348623157e308, "1.7976931348623157E308"),
        (-math.inf, "-Infinity"),
        (math.nan, "NaN"),
    ],
)
def test_doubles_are_spelled_as_java_spells_them(number, spelling):
    assert java.format_double(number) == spelling


@given(st.floats(allow_nan=False))
def test_a_spelled_double_reads_back_the_same(number):
    assert java.parse_double(java.format_double(number)) == number


@pytest.mark.parametrize("text", ["", "NaN", "inf", "1_0", "0,5", "１", "1e"])
def test_what_only_python_takes_for_a_number_is_refused(text):
    with pytest.raises(ValueError, match="not a number"):
        java.parse_double(text)


def test_four_of_pythons_spaces_do_not_part_words():
    kept = "a\x85b\xa0c\u2007d\u202fe"
    assert java.words(f" {kept}\u2003f\x1cg\n") == [kept, "f", "g"]


@pytest.mark.parametrize(
    ("text", "code"),
    [("", 0), ("hello", 99162322), ("polygenelubricants", 2**31), ("😀", 0xD83D * 31 + 0xDE00)],
)
def test_hash_codes_are_javas(text, code):
    assert java.hash_code(text) == code
