"""Reports stay readable with many labels and deep trees, and say which labels were merged."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

TOPICS = [f"a_topic_with_a_long_name_{number:02}" for number in range(40)]
TREE = "Feature: x\nThreshold: 1\n{}ham\n".format(
    "Feature: y\nThreshold: 2\nspam\nFeature: z\nThreshold: 3\nham\nspam\n"
)


@pytest.fixture
def topics(run):
    """Forty labels with a word each. In the test, three texts of topic 7 have topic 9's word."""
    rows = [f"{topic},this is word{number}\n" for number, topic in enumerate(TOPICS)] * 2
    Path("train.csv").write_text("label,text\n" + "".join(rows))
    Path("test.csv").write_text("label,text\n" + "".join(rows) + f"{TOPICS[7]},word9\n" * 3)
    run("train", "train.csv", "-c", "bayes", "-m", "model")
    return ["-m", "model"]


def test_many_labels_give_the_worst_labels_and_pairs_in_short_lines(run, topics):
    printed = run("evaluate", "test.csv", *topics).stdout
    _, labels, pairs = (part.splitlines() for part in printed.split("\n\n"))
    assert max(map(len, printed.splitlines())) < 100
    assert labels[0].startswith("worst labels (10 of 40)")
    assert labels[1].split() == [TOPICS[7], "5", "100.00%", "40.00%", "57.14%"]
    assert labels[2].split() == [TOPICS[9], "2", "40.00%", "100.00%", "57.14%"]
    assert [line.split() for line in pairs[1:]] == [[TOPICS[7], TOPICS[9], "3"]]


def test_json_keeps_every_label(run, topics):
    found = json.loads(run("evaluate", "test.csv", *topics, "--json").stdout)
    assert list(found["f1"]) == list(found["confusion"]) == TOPICS
    assert found["macro_f1"] == pytest.approx((38 + 2 * 4 / 7) / 40)


@pytest.mark.parametrize(("data", "title"), [("test.csv", "1 of 1 pairs"), ("train.csv", "No mis")])
def test_the_plot_of_many_labels_shows_the_worst(run, topics, data, title):
    run("evaluate", data, *topics, "--plot", "p.svg")
    picture = Path("p.svg").read_text()
    assert "The worst 15 of 40 labels" in picture
    assert title in picture
    assert TOPICS[7] in picture
    assert TOPICS[39] not in picture


def test_a_message_lists_only_the_first_few_labels(run, topics):
    message = run("tune", "test.csv", *topics, status=2).stderr.splitlines()[-1]
    assert message.endswith(f"{TOPICS[3]} and 36 more")


def test_merged_labels_are_named(run):
    Path("a.csv").write_text("label,text\nspam,win\nSPAM,win big\nham,lunch\nham ,lunch now\n")
    Path("b.csv").write_text("label,text\nspam,win\nHam.,lunch\n")
    trained = run("train", "a.csv", "-c", "bayes", "-m", "model")
    assert "Merged labels: SPAM into spam\n" in trained.stderr
    for command in "evaluate b.csv -m model", "tune b.csv -m model", "compare a.csv --test b.csv":
        assert "Merged labels: Ham. into ham\n" in run(*command.split()).stderr
    assert "Merged" not in run("train", "b.csv", "-c", "bayes", "-m", "model").stderr


def test_a_tree_is_cut_at_the_depth_and_says_what_lies_below(run):
    Path("tree").write_text(TREE)
    assert run("draw", "-m", "tree", "--depth", 1).stdout == (
        "x < 1?\nyes: (3 leaves: 2 spam, 1 ham)\nno: ham\n"
    )
    assert run("draw", "-m", "tree", "--depth", 3).stdout == run("draw", "-m", "tree").stdout
    run("draw", "-m", "tree", "--depth", 2, "-o", "t.svg")
    texts = [node.text for node in ElementTree.parse("t.svg").findall("{*}text")]
    assert "(2 leaves: 1 ham, 1 spam)" in texts
    assert "z < 3?" not in texts
