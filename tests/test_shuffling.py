"""Data that is grouped by label is shuffled before the commands train on it."""

import io
import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import readers, shuffling
from models import ClassificationTree


@given(st.lists(st.integers(6, 300), min_size=2, max_size=6), st.integers())
def test_sorted_labels_are_grouped_and_well_mixed_ones_are_not(sizes, seed):
    labels = [str(label) for label, size in enumerate(sizes) for _ in range(size)]
    assert shuffling.is_grouped(labels)
    labels *= 5
    random.Random(seed).shuffle(labels)
    assert not shuffling.is_grouped(labels)


@pytest.mark.parametrize("labels", ["aaaaabbbbb", "a" * 50, "abcdefghijklmnop"])
def test_a_few_rows_or_labels_with_no_order_to_mend_stay(labels):
    assert shuffling.training_order(labels) == list(range(len(labels)))


def test_a_tree_learns_from_a_file_of_ham_and_a_file_of_spam(run, corpus):
    folder = corpus("saarland")
    files = ["--train", folder / "ham_training", "--train", folder / "spam_training"]
    done = run("evaluate", folder / "ham_spam_testing", *files, "-c", "tree", "--json")
    assert json.loads(done.stdout)["accuracy"] > 0.8
    assert "grouped by label, so they were shuffled with the seed 0" in done.stderr


def test_mixed_data_keeps_its_order_unless_a_seed_is_given(run):
    path = "sample:data/emails/train.csv"
    ClassificationTree(*readers.load(path)).save(unshuffled := io.StringIO())
    assert "shuffled" not in run("train", path, "-c", "tree", "-m", "plain").stderr
    run("train", path, "-c", "tree", "-m", "seeded", "--shuffle", 7)
    run("menu", "--shuffle", 7, input="1\n3\nmenu\n4\n")
    plain, seeded, menu = (Path(name).read_text("utf-8") for name in ("plain", "seeded", "menu"))
    assert unshuffled.getvalue() == plain != seeded == menu
