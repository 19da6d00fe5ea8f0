"""What `train` chooses, and what it may write over."""

import json
from pathlib import Path

import pytest

from classifier import extras

TRAIN, WEATHER = "sample:data/emails/train.csv", "sample:data/weather/train.csv"


@pytest.mark.parametrize(
    "content",
    [
        b'[{"label": "ham", "text": "Hi"}]',
        b"From a@work.example Mon Jan  1 00:00:00 2024\n\nHi\n",
        b"SQLite format 3\0",
        b"ham,Hi\n",
        b"ham\nspam\n",
        b"A note of one line, which is far too long to be the label of a leaf\n",
        b"\n" * 1000 + b"text",
    ],
    ids=range(7),
)
def test_a_model_replaces_no_data_from_a_command_or_the_menu(run, content):
    Path("mine").write_bytes(content)
    assert run("train", TRAIN, "-m", "mine", status=2).stderr.endswith("a model; name another\n")
    assert "not a model" in run("menu", input="1\n3\nmine\n4\n").stderr
    assert Path("mine").read_bytes() == content


@pytest.mark.parametrize(
    "content", ["", "Partly Cloudy\r\n", "\ufeffFeature: x\n", "Classifier: ngram 9\n" + "x" * 999]
)
def test_a_model_replaces_a_model(run, content):
    Path("old.json").write_text(content, "utf-8")
    run("train", TRAIN, "-c", "bayes", "-m", "old.json")
    assert Path("old.json").read_text("utf-8").startswith("Classifier: bayes")


def test_the_default_for_numbers_is_cart_and_the_choice_is_told(run, corpus):
    songs = corpus("course") / "data/songs"
    label = ["--label", "playlist_genre"]
    assert "cart, the default" in run("train", songs / "test.csv", *label, "-m", "model").stderr
    found = json.loads(run("evaluate", songs / "train.csv", *label, "-m", "model", "--json").stdout)
    assert found["accuracy"] > 0.5
    assert "ngram, the default for text" in run("train", TRAIN, "-m", "model").stderr


def test_without_scikit_learn_numbers_name_the_extra_and_the_other_tree(run, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    refusal = run("train", WEATHER, "-m", "model", status=2).stderr
    assert refusal.endswith('pip install ".[sklearn]"; or use -c tree\n')
    run("train", WEATHER, "-m", "model", "-c", "tree")


@pytest.mark.parametrize(
    ("path", "cure"), [("new/m", "make it first"), (".", "name a file"), ("sample:m", "your own")]
)
def test_a_place_where_no_model_can_be_saved_is_refused_before_training(run, path, cure):
    (line,) = run("train", "sample:data/emails/train.csv", "-m", path, status=2).stderr.splitlines()
    assert cure in line


def test_labels_that_are_numbers_stand_apart_from_their_counts(run):
    Path("in.csv").write_text("text,label\nwin cash,1\nlunch now,0\nsee you,0\n")
    assert "3 examples: 2 '0', 1 '1'" in run("train", "in.csv", "-m", "model").stderr


def test_a_table_with_no_labels_is_told_to_add_them(run):
    Path("in.csv").write_text("id,text\n1,win cash\n2,lunch now\n")
    assert "add one headed label" in run("train", "in.csv", "-m", "model", status=2).stderr
