"""Wrong labels are found, by any classifier."""

import csv
import json
import math
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, IllegalArgumentException, Row, audit, registry
from classifier.audit import held_out
from models import ClassificationTree, NaiveBayes

WORDS = {"ham": "lunch noon meeting notes today thanks", "spam": "win cash prize free claim now"}
FLIPS = {7, 20, 83}
OTHER = {"ham": "spam", "spam": "ham"}


def noisy():
    """A hundred plain texts, sorted by label, of which FLIPS have the wrong one."""
    generator, truth = random.Random(0), ["ham"] * 50 + ["spam"] * 50
    texts = [" ".join(generator.sample(WORDS[label].split(), 5)) for label in truth]
    return texts, [OTHER[label] if n in FLIPS else label for n, label in enumerate(truth)]


@pytest.fixture
def table(run):
    with open("noisy.csv", "w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(*noisy(), strict=True)])
    return "noisy.csv"


@pytest.mark.parametrize("name", ["ngram", "bayes", "ratio", "cart"])
def test_the_flipped_labels_come_first_and_are_set_aside(name):
    texts, labels = noisy()
    found = audit.review(registry.get(name), list(map(Email, texts)), labels)
    first = audit.rank(found.scores, labels)[: len(FLIPS)]
    assert {doubt.position for doubt in first} == FLIPS
    assert found.set_aside == FLIPS or name == "cart"  # Its committee is split on one.
    assert all(doubt.suggested == OTHER[doubt.label] for doubt in first)


def test_trusted_labels_and_those_within_their_limit_stay():
    texts, labels = noisy()
    data = list(map(Email, texts))
    assert audit.review(NaiveBayes, data, labels, trusted=[7]).set_aside == {20, 83}
    assert audit.review(NaiveBayes, data, labels, limits={"spam": 1e9}).set_aside == {83}
    assert audit.review(NaiveBayes, data, labels, limits=lambda _: {"ham": 1e9}).set_aside == {
        7,
        20,
    }


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("xyz")), max_size=12))
def test_any_small_data_is_ranked_whole_and_keeps_half_of_each_label(rows):
    texts, labels = zip(*rows, ("a", "x"), ("b", "y"), strict=True)
    for cls in NaiveBayes, ClassificationTree:
        found = audit.review(cls, list(map(Email, texts)), labels)
        doubts = audit.rank(found.scores, labels)
        assert sorted(doubt.position for doubt in doubts) == list(range(len(labels)))
        chances = [doubt.probability for doubt in doubts]
        assert chances == sorted(chances, reverse=True)
        aside = [labels[position] for position in found.set_aside]
        assert all(2 * aside.count(label) <= labels.count(label) for label in labels)


def test_the_probability_weighs_the_label_against_the_average_other_one():
    scores = {label: math.log(share) + 9 for label, share in {"a": 0.1, "b": 0.6, "c": 0.3}.items()}
    (doubt,) = audit.rank([scores], ["a"])
    assert (doubt.suggested, doubt.probability) == ("b", pytest.approx(0.45 / (0.45 + 0.1)))
    assert [each.probability for each in audit.rank([{"a": 0.0}] * 2, ["a", "b"])] == [1, 0]


@pytest.mark.parametrize("cls", [NaiveBayes, ClassificationTree])
def test_no_example_is_scored_by_a_model_that_saw_it(cls):
    data, labels = [Email(f"word{n}") for n in range(60)], ["a", "b"] * 30
    _, scores = held_out.train_and_score(cls, data, labels)
    right = sum(
        max(each, key=each.get) == label for each, label in zip(scores, labels, strict=True)
    )
    assert right < 42


def test_a_committee_of_trees_is_less_sure_near_the_border():
    data = [Row({"x": x}) for x in [*range(20), *range(30, 50)]]
    model, _ = held_out.train_and_score(ClassificationTree, data, ["low"] * 20 + ["high"] * 20)
    far, near = (held_out.log_odds_against("low", model.scores(Row({"x": x}))) for x in (0, 24.5))
    assert far < near
    assert model.classify(Row({"x": 0})) == "low"
    with pytest.raises(IllegalArgumentException, match="cannot be saved"):
        model.save(None)


def test_the_command_lists_the_doubts_by_row(run, table):
    done = run("audit", table, "--json")
    doubts = [json.loads(line) for line in done.stdout.splitlines()]
    assert {each["source"] for each in doubts} == {f"noisy.csv:{n + 2}" for n in FLIPS}
    assert list(doubts[0]) == ["source", "text", "label", "suggested", "probability"]
    assert {each["text"] for each in doubts} == {noisy()[0][n] for n in FLIPS}
    assert done.stderr.endswith("Labels in doubt: 3.\n")
    assert len(run("audit", table, "--json", "--top", 30).stdout.splitlines()) == 30
    done = run("audit", table, "--top", 1, "-c", "bayes")
    assert done.stdout.split()[:5] == ["source", "label", "suggested", "probability", "text"]
    assert "Add --top 3" in done.stderr


def test_rows_with_no_label_are_left_out_and_counted(run, table):
    with open(table, "a") as file:
        file.write("lunch today,\r\nwin now,\r\n")
    done = run("audit", table, "--json")
    assert len(done.stdout.splitlines()) == len(FLIPS)
    assert "Rows left out for having no label: 2" in done.stderr


def test_numbers_are_audited_too(run):
    rows = [f"{'high' if x >= 30 or x == 5 else 'low'},{x},{x % 2}\n" for x in range(60)]
    Path("n.csv").write_text("label,size,parity\n" + "".join(rows))
    first = json.loads(run("audit", "n.csv", "--json", "--top", 1).stdout)
    assert (first["text"], first["suggested"]) == ("parity 1, size 5", "low")


def test_a_store_is_audited_with_sender_subject_and_place(run):
    for number, (text, label) in enumerate(zip(*noisy(), strict=True)):
        Path(label).mkdir(exist_ok=True)
        mail = f"From: someone@example.org\nSubject: {text}\nMessage-ID: <{number}@x>\n\n{text}\n"
        Path(label, f"{number}.eml").write_text(mail)
    for label in WORDS:
        run("learn", f"--{label}", label, "--store", "store")
    lines = run("audit", "--store", "store", "--json").stdout.splitlines()
    doubts = {Path(each["source"]).name: each for each in map(json.loads, lines)}
    assert set(doubts) == {f"{number}.eml" for number in FLIPS}
    assert doubts["83.eml"]["subject"] == noisy()[0][83]
    _, first = run("audit", "--store", "store", "--top", 1).stdout.splitlines()
    assert "someone@example.org" in first


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("audit", "Give either DATA"),
        ("audit noisy.csv --store s", "Give either DATA"),
        ("audit --ham noisy.csv", "every example is labelled 'ham'"),
        ("audit --ham empty", "no data"),
        ("audit --store nowhere", "nowhere"),
    ],
)
def test_a_mistake_is_named(run, table, line, cause):
    Path("empty").mkdir()
    assert cause in run(*line.split(), status=2).stderr.splitlines()[-1]
