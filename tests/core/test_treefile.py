import io

import pytest

from classifier import IllegalArgumentException, Split, files
from classifier.core import treefile

SIMPLE = files.find("sample:trees/simple.txt").read_text()


def read(text):
    return treefile.read(io.StringIO(text, newline=""))


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + SIMPLE, SIMPLE.replace("\n", "\r\n"), SIMPLE + "\n \n", SIMPLE.strip(),
     SIMPLE.replace("here\n", "here  \n")],
)  # fmt: skip
def test_a_file_as_editors_save_it_is_the_same_tree(text):
    assert read(text) == read(SIMPLE)


@pytest.mark.parametrize("kept", range(13))
def test_a_cut_off_file_is_refused_with_its_line(kept):
    with pytest.raises(IllegalArgumentException, match=f"line {kept + 1}: the file ends"):
        read("".join(SIMPLE.splitlines(keepends=True)[:kept]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SIMPLE + "spam\n", "line 14: the file goes on"),
        (SIMPLE.replace("0.125", "0,125"), "line 2: expected a threshold"),
        (SIMPLE.replace("0.125", "NaN"), "line 2: expected a threshold"),
        (SIMPLE.replace("Threshold: 0.125", "0.125"), "line 2: expected a threshold"),
        (SIMPLE.replace("spam", "Threshold: 1"), "line 10: a threshold with no feature"),
        (SIMPLE.replace("spam", ""), "line 10: a blank line"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(text, message):
    with pytest.raises(IllegalArgumentException, match=message):
        read(text)


def test_only_a_newline_ends_a_line():
    assert read("a\x0bb\x85c\u2028d\n") == ["a\x0bb\x85c\u2028d"]


@pytest.mark.parametrize(
    "entry",
    ["", " ", "a\nb", "a\r", "Feature: x", "\ufeffa", "Classifier: bayes 1", "\ud800",
     Split("a\nb", 1), Split("a ", 1)],
)  # fmt: skip
def test_what_would_not_read_back_is_refused_before_any_writing(entry):
    stream = io.StringIO()
    with pytest.raises(IllegalArgumentException, match="cannot hold"):
        treefile.write([Split("x", 1), "ham", entry], stream)
    assert stream.getvalue() == ""
