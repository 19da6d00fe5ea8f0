import pytest

from classifier.generator.styles import BATCH, clean, prose, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Stop!" he said; (why?) no: _yes_.', "Stop he said ; why no yes ."),
        ("we've an up-or-down vote--now", "we've an up-or-down vote now"),
        ("3.5 of 1,000, in 2007.", "3.5 of 1,000 , in 2007 ."),
        ("« L’été, déjà ! »", "L’été , déjà"),
        ("यह हिन्दी है।", "यह हिन्दी है ।"),
        ("نعم، لا", "نعم ، لا"),
        ("你好，世界。", "你好 ， 世界 。"),
    ],
)
def test_commas_semicolons_and_periods_are_words_and_other_punctuation_is_ignored(text, expected):
    assert list(words(text)) == expected.split()


def test_no_word_is_cut_between_batches():
    assert list(words("abcdef " * BATCH)) == ["abcdef"] * BATCH


def test_output_is_spaced_as_prose():
    assert prose(["Yes", ",", "we", "can", ";", "go", ".", "Now"]) == "Yes, we can; go. Now"
    assert prose(["你好", "，", "世界", "。"]) == "你好，世界。"


def test_accents_and_line_ends_get_one_spelling_and_controls_go():
    assert clean("e\u0301\r\nb\rc\x1b[2J\x9b\x00 hy\xadphen") == "é\nb\nc[2J hyphen"
