import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import IllegalArgumentException
from classifier.generator import Grammar

PETS = "\npet:\n  cat\n  dog\n  eel"


def outputs(text, runs=100):
    grammar = Grammar(text)
    return Counter(grammar.generate(seed) for seed in range(runs))


def test_choices_come_as_often_as_their_weights_say():
    found = outputs("s:\n  3 * a\n  b\n\t0.5 * c\n  .5 * {}", 10_000)
    for text, share in {"a": 0.6, "b": 0.2, "c": 0.1, "": 0.1}.items():
        assert found[text] / 10_000 == pytest.approx(share, abs=0.02)


def test_a_tag_keeps_its_text_and_other_tags_avoid_it():
    pairs = [(a, b) for a in ("cat", "dog", "eel") for b in ("cat", "dog", "eel") if a != b]
    expected = {f"{a.title()} {b} {a} {b.title()}" for a, b in pairs}
    assert set(outputs("s: {Pet#1} {pet#2} {pet#1} {Pet#2}" + PETS)) == expected


def test_without_a_tag_each_slot_is_chosen_anew():
    assert len(outputs("s: {pet} {pet}" + PETS)) == 9


def test_tags_share_a_text_when_the_rule_has_too_few():
    assert Grammar("s: {x#1}{x#2}\nx: a").generate() == "aa"


def test_comments_escapes_and_windows_line_ends():
    text = "\ufeff# note\r\ns:\r\n  # note\r\n  \\# 2 \\* \\{a\\}\\n\\\\ #1: ok\r\n\r\n"
    assert Grammar(text).generate() == "# 2 * {a}\n\\ #1: ok"


def test_rules_nest_deeper_than_python_recurses():
    chain = "".join(f"r{n}: {{r{n + 1}}}\n" for n in range(5000))
    assert Grammar(chain + "r5000: end").generate() == "end"


def test_given_text_stays_text():
    grammar = Grammar("s: by {author}\nauthor: nobody")
    assert grammar.generate(given={"author": "{s}\\n\n\x1bB"}) == "by {s}\\n B"
    assert grammar.generate() == "by nobody"
    with pytest.raises(IllegalArgumentException, match="no rule editor"):
        grammar.generate(given={"editor": "B"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: there is no rule"),
        ("  a", "line 1: expected 'name:'"),
        ("s: a\nt -> b", "line 2: expected 'name:'"),
        ("s: a\nS: b", "line 2: s is already defined on line 1"),
        ("s: a\nt:", "line 2: t has no choices"),
        ("s:\n a\n {t}", "line 3: there is no rule t"),
        ("s: {a", "line 1: stray {"),
        ("s: a\\q", r"line 1: stray \\"),
        ("s: 0 * a", "line 1: a weight is a number above 0"),
        ("s: -1 * a", "not -1"),
        ("s: 0,5 * a", "not 0,5"),
        ("s: {t}\nt: a {u}\nu:\n {t}\n {u}{v}\nv: b", "line 2: t never ends"),
    ],
)
def test_a_bad_grammar_is_refused_with_its_line(text, message):
    with pytest.raises(IllegalArgumentException, match=message):
        Grammar(text)


@pytest.mark.parametrize(
    "text",
    [
        "s:\n 9999 * {s}{s}\n a",
        "".join(f"r{n}: {{r{n + 1}#a}}{{r{n + 1}#a}}\n" for n in range(60)) + "r60: ha",
    ],
    ids=["branching", "doubling"],
)
def test_a_text_that_keeps_growing_is_stopped(text):
    with pytest.raises(IllegalArgumentException, match="keeps growing"):
        Grammar(text).generate(seed=1)


@given(st.text("st:{}#\\* 1\n", max_size=30))
def test_any_text_is_expanded_or_refused_with_a_line(text):
    try:
        answer = Grammar("s:" + text).generate(seed=1)
    except IllegalArgumentException as error:
        answer = re.match(r"the grammar, line \d+: ", str(error))
    assert answer is not None


@given(st.integers(0, 10**6))
def test_a_paper_hangs_together(seed):
    paper = Grammar.read().generate(seed, {"author": "A. Student"})
    body, references = paper.split("## References")
    title, byline, *_ = body.split("\n\n")
    assert byline.startswith("A. Student\n")
    listed = dict(re.findall(r"^\[(\d)\] (\w+)", references, re.MULTILINE))
    assert set(re.findall(r"\[(\d)\]", body)) == set(listed) == set("1234")
    assert len(set(listed.values())) == 4
    for number, surname in listed.items():
        assert f"{surname} [{number}]" in body
    system = re.search(r"The design of (\w+)", body)[1]
    assert system in title
    assert len(set(re.findall(r"\d+%", body))) == 1
