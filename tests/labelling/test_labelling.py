"""From a partly labelled sheet to a labelled one."""

import csv
import os
import random
from pathlib import Path
from statistics import fmean

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, Row, files, labelling, readers, registry
from classifier.labelling import suggestions
from classifier.labelling.confidence import Calibration, lower_bound, sureness
from classifier.readers import Record
from models import NaiveBayes

SHEET = "sample:data/emails/partly-labelled.csv"
TRUTH = {
    record.body.content: record.label
    for part in ("train", "test")
    for record in readers.read(f"sample:data/emails/{part}.csv")
}
ADDED = ["predicted", "probability", "next_step"]


def rows_of(path):
    with files.find(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def label_the_suggested(path):
    rows = rows_of(path)
    for row in rows:
        if row["next_step"] == "label this row":
            row["Category"] = TRUTH[row["Message"]]
    save(path, sorted(rows, key=lambda row: row["next_step"]))


def test_the_sheet_comes_back_whole_with_answers_beside_it(run):
    printed = run("label", SHEET, "-o", "out.csv").stdout
    before, after = rows_of(SHEET), rows_of("out.csv")
    assert list(after[0]) == [*before[0], *ADDED]
    assert [{key: row[key] for key in before[0]} for row in after] == before
    new = [row for row in after if not row["Category"]]
    right = fmean(row["predicted"] == TRUTH[row["Message"]] for row in new)
    expected = fmean(float(row["probability"]) for row in new)
    assert right > 0.85
    assert expected == pytest.approx(right, abs=0.08)
    assert f"about {int(100 * expected)}% of them" in printed
    assert sum(row["next_step"] == "label this row" for row in new) == 20
    # The fourth row's label is wrong on purpose.
    assert (after[3]["predicted"], after[3]["next_step"]) == ("spam", "check this label")
    assert all(row["next_step"] or not row["predicted"] for row in after if row["Category"])


def test_a_second_round_learns_the_new_labels_and_no_prediction(run):
    run("label", SHEET, "-o", "one.csv")
    assert "has a label yet" in run("label", "one.csv", "-o", "too-soon.csv").stderr
    label_the_suggested("one.csv")
    assert "80 of 290 rows" in run("label", "one.csv", "-o", "two.csv").stdout
    one, two = rows_of("one.csv"), rows_of("two.csv")
    assert list(one[0]) == list(two[0])
    assert [row["Category"] for row in one] == [row["Category"] for row in two]
    assert not any(row["Category"] for row in two if row["next_step"] == "label this row")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_every_format_can_be_labelled_again(run, suffix):
    save("in.csv", [{"text": "=" + text, "label": "-ve" if n % 3 else ""} for n, text in
                    enumerate(list(TRUTH)[:30])] + [{"text": "a", "label": "+ve"}] * 3)  # fmt: skip
    first = run("label", "in.csv", "-o", f"one.{suffix}", "-c", "bayes").stdout
    assert run("label", "in.csv", "-o", f"one.{suffix}", "-c", "bayes").stdout == first
    assert run("label", f"one.{suffix}", "-o", "two.csv", "-c", "bayes").stdout == first
    assert list(rows_of("two.csv")[0]) == ["text", "label", *ADDED]


def test_running_the_first_command_again_does_not_erase_labels_typed_since(run):
    save("in.csv", rows_of(SHEET))
    run("label", "in.csv", "-o", "out.csv", "-c", "bayes")
    label_the_suggested("out.csv")
    typed = Path("out.csv").read_bytes()
    for age in 0, 2e9:
        os.utime("in.csv", (age, age))
        assert "20 of its labels" in run("label", "in.csv", "-o", "out.csv", status=2).stderr
    assert Path("out.csv").read_bytes() == typed


def test_a_corrected_label_is_lost_only_if_the_output_holds_the_correction(run):
    rows = rows_of(SHEET)
    save("in.csv", rows)
    run("label", "in.csv", "-o", "out.csv", "-c", "bayes")
    rows[3]["Category"] = "spam"
    save("in.csv", rows)
    os.utime("in.csv", (0, 0))
    assert "1 of its labels" in run("label", "in.csv", "-o", "out.csv", status=2).stderr
    os.utime("in.csv", (2e9, 2e9))
    run("label", "in.csv", "-o", "out.csv", "-c", "bayes")
    assert rows_of("out.csv")[3]["Category"] == "spam"


def test_a_column_that_the_user_added_to_the_output_is_not_erased(run):
    run("label", SHEET, "-o", "out.csv", "-c", "bayes")
    save("out.csv", [row | {"Notes": ""} for row in rows_of("out.csv")])
    assert "lose its column Notes" in run("label", SHEET, "-o", "out.csv", status=2).stderr


def test_what_the_user_typed_in_next_step_is_kept(run):
    run("label", SHEET, "-o", "one.csv", "-c", "bayes")
    rows = rows_of("one.csv")
    rows[100]["next_step"] = "my own note"
    save("one.csv", rows)
    assert "60 of 290" in run("label", "one.csv", "-o", "two.csv", "-c", "bayes").stdout
    run("label", "two.csv", "-o", "three.csv", "-c", "bayes")
    last = rows_of("three.csv")[100]
    assert last["next_step"] == "my own note"
    assert list(last)[3:] == ADDED + [f"{name}_2" for name in ADDED]


@pytest.mark.parametrize("first", ["", "ham"])
def test_with_fewer_than_two_labels_it_only_suggests(run, first):
    save("in.csv", [{"text": t, "label": first * (n < 3)} for n, t in enumerate(TRUTH)])
    printed = run("label", "in.csv", "-o", "out.csv", "--suggest", 7).stdout
    assert "nothing: it takes two different labels" in printed
    rows = rows_of("out.csv")
    assert not any(row["predicted"] for row in rows)
    assert sum(row["next_step"] == "label this row" for row in rows) == 7


def test_a_sheet_with_every_label_is_only_checked(run):
    printed = run("label", "sample:data/emails/train.csv", "-o", "out.csv").stdout
    assert "nothing: every row has a label" in printed
    assert "Label next" not in printed


def test_numbers_get_graded_probabilities_and_suggestions_near_the_border(run):
    label = {x: "low" if x < 50 else "high" for x in range(100) if x % 5 == 0 and abs(x - 50) > 9}
    save("in.csv", [{"size": x, "label": label.get(x, "")} for x in range(100)])
    run("label", "in.csv", "-o", "out.csv", "--suggest", 1)
    rows = rows_of("out.csv")
    assert (rows[1]["predicted"], rows[98]["predicted"]) == ("low", "high")
    (suggested,) = (row for row in rows if row["next_step"])
    assert 40 < int(suggested["size"]) < 60
    assert float(suggested["probability"]) < float(rows[1]["probability"]) < 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("in.csv -o in.csv", "among the inputs"),
        ("in.csv -o other.csv", "data of its own"),
        ("in.csv -o out.doc", "end the name in"),
        ("note.txt -o out.csv", "expected a table"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, line, cause):
    for name in "in.csv", "other.csv":
        save(name, rows_of(SHEET))
    Path("note.txt").write_text("lunch at noon")
    assert cause in run("label", *line.split(), status=2).stderr
    assert rows_of("in.csv") == rows_of("other.csv") == rows_of(SHEET)
    assert not list(Path().glob("out*"))


def test_suggested_labels_beat_random_ones_and_the_estimate_stays_honest(corpus):
    sheet = list(readers.read(corpus("tasks") / "sms/train.csv"))[:900]

    def attempt(known):
        partly = [each if n in known else evolve(each, label=None) for n, each in enumerate(sheet)]
        found = labelling.label(registry.get("ngram"), partly)
        return found, fmean(guess.label == sheet[n].label for n, guess in found.predicted.items())

    known = set(range(20))
    for _ in range(4):
        known.update(attempt(known)[0].suggested)
    found, right = attempt(known)
    assert right > attempt(set(range(200)))[1]
    assert found.accuracy_at_least < right
    assert found.accuracy == pytest.approx(right, abs=0.04)


def test_labels_that_cannot_be_learned_promise_no_more_than_a_guess():
    generator = random.Random(1)
    texts = [Email(text) for text in TRUTH]
    labels = [generator.choice("ab") if n < 150 else None for n in range(len(texts))]
    for name in "ngram", "bayes":
        found = labelling.label(registry.get(name), list(map(Record, TRUTH, labels, texts)))
        assert found.accuracy < 0.62
        assert found.accuracy_at_least < 0.52
        assert not found.doubted


def test_two_examples_promise_little():
    rows = [("a", "win"), ("b", "lunch"), (None, "win"), (None, "win big")]
    found = labelling.label(NaiveBayes, [Record("", label, Email(text)) for label, text in rows])
    assert found.suggested == [3]
    assert found.accuracy_at_least < 0.3


def test_an_overconfident_model_is_believed_as_far_as_it_was_right():
    scores = [{"a": 50.0, "b": 0.0}] * 1000
    calibration = Calibration.fit(scores, ["a"] * 800 + ["b"] * 200)
    assert calibration.chances([sureness(scores[0])]) == [pytest.approx(0.8, abs=0.01)]
    # Wilson's interval for 81 of 263 begins at 0.2553 (Newcombe, 1998).
    assert lower_bound(81 / 263, 263, 10**9) == pytest.approx(0.2553, abs=1e-4)


@given(st.lists(st.sampled_from(["", " ", "a", "a b", "b c", "垃圾", "?"])), st.integers(0, 9))
def test_no_suggestion_is_empty_or_a_copy(texts, count):
    chosen = suggestions.choose(list(map(Email, texts)), [0.5] * len(texts), [Email("a")], count)
    useful = set(texts) - {"", " ", "a"}
    assert len({texts[n] for n in chosen} & useful) == len(chosen) == min(count, len(useful))


def test_suggestions_spread_over_the_kinds_of_input():
    texts = [Email(f"win cash prize now {n}") for n in range(9)]
    texts += [Email(f"lunch at noon today {n}") for n in range(10, 14)]
    assert [n < 9 for n in suggestions.choose(texts, [1.0] * 13, [], 2)] == [True, False]
    numbers = [Row({"x": x, "same": 1}) for x in (1, 2, 3, 101, 102, 103)]
    assert sorted(suggestions.choose(numbers, [1.0] * 6, [], 2)) in ([1, 4], [2, 4], [1, 3])
