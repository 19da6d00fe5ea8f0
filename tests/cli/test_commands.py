"""train, classify, evaluate, compare, explain, tune and draw."""

import json
import math
import os
import pty
import subprocess
import sys
import termios
from pathlib import Path
from xml.etree import ElementTree

import pytest

from classifier import Email, extras
from classifier.cli import COMMANDS, progress
from classifier.readers import Record
from models import NaiveBayes

TRAIN, TEST = "sample:data/emails/train.csv", "sample:data/emails/test.csv"
WEATHER = "sample:data/weather/train.csv"


@pytest.fixture
def ratio(run):
    """A model in which `win` scores 4, `lunch` a quarter, and `now` 1."""
    Path("train.csv").write_text("label,text\nspam,win now\nspam,win\nham,lunch now\nham,lunch\n")
    Path("test.csv").write_text(
        "label,text\nSpam,win win\nspam,lunch\nham,lunch lunch\nham,win\nham,now\n"
    )
    run("train", "train.csv", "-c", "ratio", "-m", "ratio")
    return ["-m", "ratio"]


@pytest.mark.parametrize("name", [name for names in COMMANDS.values() for name in names])
def test_every_command_is_listed_and_has_an_example(run, name):
    assert f"\n  {name} " in run("--help").stdout
    assert f"classifier {name}" in run(name, "--help").stdout.partition("Example")[2]


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from classifier.cli import main; main(['--help'], standalone_mode=False)\n"
        "sys.exit(', '.join({'numpy', 'chardet', 'flask', 'asyncio'} & set(sys.modules)) or None)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""


@pytest.mark.parametrize(("data", "start"), [(TRAIN, "Classifier: ngram"), (WEATHER, "Feature: ")])
def test_the_default_classifier_suits_the_data(run, data, start):
    assert run("train", data, "-m", "model").stdout == ""
    assert Path("model").read_text().startswith(start)


def test_ham_and_spam_flags_label_their_files(run):
    Path("a.txt").write_text("lunch at noon")
    Path("b.txt").write_text("win cash")
    result = run("train", "--ham", "a.txt", "--spam", "b.txt", "-c", "bayes", "-m", "model")
    assert "Read 2 examples: 1 ham, 1 spam" in result.stderr
    assert (
        run("classify", "-m", "model", "--text", "cash", "--text", "noon").stdout == "spam\nham\n"
    )


def test_classify_prints_one_line_for_each_input(run, ratio):
    Path("odd\n.csv").write_text('text,id\n"win\nwin",1\n,2\n')
    assert run("classify", "odd\n.csv", *ratio).stdout == "spam\todd\\n.csv:2\nham\todd\\n.csv:3\n"
    assert json.loads(run("classify", *ratio, "--json", input="win").stdout) == {
        "source": "standard input",
        "label": "spam",
        "scores": {"ham": 0, "spam": pytest.approx(math.log(4))},
    }


@pytest.mark.parametrize(("odds", "label"), [("3.9", "spam"), ("4.1", "ham"), ("1e-999", "spam")])
def test_spam_is_what_has_odds_above_the_threshold(run, ratio, odds, label):
    assert run("classify", *ratio, "--text", "win", "--threshold", odds).stdout == f"{label}\n"


def test_classify_into_head_ends_quietly(ratio, executable):
    Path("many.csv").write_text("text\n" + "win\n" * 50_000)
    script = 'set -o pipefail; "$0" classify many.csv -m ratio | head -1'
    done = subprocess.run(["bash", "-c", script, executable], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "spam\tmany.csv:2\n")
    assert done.stderr == "many.csv: text from text\n"


def test_evaluate_shows_counts_baseline_and_confusion(run, ratio):
    assert run("evaluate", "test.csv", *ratio).stdout == (
        "Correct    3 of 5 (60.00%)\n"
        "Incorrect  2\n"
        "Baseline   60.00%, by always guessing ham\n"
        "Macro F1   58.33%\n"
        "AUC        0.66667\n"
        "\n"
        "true \\ predicted  ham  spam  precision  recall      F1\n"
        "ham                 2     1     66.67%  66.67%  66.67%\n"
        "spam                1     1     50.00%  50.00%  50.00%\n"
    )


def test_evaluate_lists_each_answer_and_the_mistakes(run, ratio):
    found = json.loads(run("evaluate", "test.csv", *ratio, "--json", "--each", "--mistakes").stdout)
    assert found["confusion"] == {"ham": {"ham": 2, "spam": 1}, "spam": {"ham": 1, "spam": 1}}
    assert [each["label"] for each in found["each"]] == ["spam", "ham", "ham", "spam", "ham"]
    assert [each["text"] for each in found["mistakes"]] == ["lunch", "win"]
    assert (
        "test.csv:3  spam  ham        lunch"
        in run("evaluate", "test.csv", *ratio, "--mistakes").stdout
    )


def test_auc_does_not_apply_to_a_tree(run):
    assert "does not apply" in run("evaluate", TEST, "-m", "sample:trees/simple.txt").stdout
    assert (
        json.loads(run("evaluate", TEST, "-m", "sample:trees/simple.txt", "--json").stdout)["auc"]
        is None
    )
    assert "AUC" not in run("evaluate", WEATHER, "-m", "sample:trees/weather.txt").stdout


def test_one_line_is_the_whole_bayes_exercise(run, corpus, shared, monkeypatch):
    expected = json.loads((shared / "expected/naive-bayes.json").read_text())["0.7"]
    monkeypatch.chdir(corpus("saarland"))
    line = (
        "evaluate ham_spam_testing --train ham_training --train spam_training -c bayes "
        "--set delta=0.7 --set vocabulary=vocab_100000.wl --each"
    )
    lines = run(*line.split()).stdout.splitlines()
    assert "".join(line[0] for line in lines[:300]) == expected["predictions"]
    assert lines[301:303] == ["Correct    292 of 300 (97.33%)", "Incorrect  8"]


def test_compare_ranks_by_the_errors_that_evaluate_finds(run):
    ranking = json.loads(run("compare", TRAIN, "--test", TEST, "--json", "--mistakes").stdout)
    assert sorted(each["name"] for each in ranking) == ["bayes", "cart", "ngram", "ratio", "tree"]
    assert [each["errors"] for each in ranking] == sorted(each["errors"] for each in ranking)
    assert len(ranking[0]["mistakes"]) == ranking[0]["errors"]
    for each in ranking:
        alone = run("evaluate", TEST, "--train", TRAIN, "-c", each["name"], "--json")
        assert json.loads(alone.stdout)["confusion"] == each["confusion"]


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["compare", TRAIN, "-c", "bayes", "-c", "tree"], "p.png", b"\x89PNG"),
        (["evaluate", WEATHER, "-m", "sample:trees/weather.txt"], "p.PDF", b"%PDF"),
    ],
)
def test_a_plot_is_written_in_the_format_of_its_name(run, arguments, name, start):
    run(*arguments, "--plot", name)
    assert Path(name).read_bytes().startswith(start)


def test_a_label_is_no_formula_in_a_plot(run):
    Path("d.csv").write_text("label,text\n$\\nope$,a\n<垃圾>,b\n")
    run("evaluate", "d.csv", "--train", "d.csv", "-c", "bayes", "--plot", "p.svg")
    assert ElementTree.parse("p.svg").getroot().tag.endswith("svg")


def test_explain_shows_the_words_each_way(run, ratio):
    assert "nothing in it" in run("explain", *ratio, "--text", "now").stdout
    telling = json.loads(run("explain", *ratio, "--json").stdout)["evidence"]
    assert {(each["text"], each["label"]) for each in telling} == {
        ("win", "spam"),
        ("lunch", "ham"),
    }


def test_explain_shows_the_path_through_a_tree(run):
    arguments = ["explain", "-m", "sample:trees/simple.txt", "--text", "here it is now"]
    assert run(*arguments).stdout == "ham\n  wordPercent~here  0.25  >= 0.125\n"
    assert json.loads(run(*arguments, "--json").stdout)["evidence"] == [
        {"feature": "wordPercent~here", "threshold": 0.125, "value": 0.25, "below": False}
    ]


def test_explain_says_when_a_plugin_cannot(run, monkeypatch):
    run("train", TRAIN, "-c", "bayes", "-m", "model")
    monkeypatch.setattr(NaiveBayes, "explain", lambda self, input: None)
    assert "does not explain" in run("explain", "-m", "model", "--text", "a", status=2).stderr


def test_tuned_thresholds_cost_what_tune_says(run, ratio):
    found = json.loads(run("tune", "test.csv", *ratio, "--max-ham-lost", "40%", "--json").stdout)
    printed = run("tune", "test.csv", *ratio, "--max-ham-lost", "0.4").stdout
    costs = {"catch_all_spam": (2, 0), "lose_no_ham": (0, 1), "max_ham_lost": (0, 1)}
    for goal, cost in costs.items():
        assert (found[goal]["ham_lost"], found[goal]["spam_missed"]) == cost
        assert f"--threshold {found[goal]['odds']} " in printed
        used = run("evaluate", "test.csv", *ratio, "--json", "--threshold", found[goal]["odds"])
        confusion = json.loads(used.stdout)["confusion"]
        assert (confusion["ham"]["spam"], confusion["spam"]["ham"]) == cost


def test_other_labels_work_once_the_spam_is_named(run):
    Path("d.csv").write_text("label,text\njunk,win\ngood,lunch\n")
    run("train", "d.csv", "-c", "ratio", "--spam-label", "junk", "-m", "model")
    assert "--spam-label" in run("tune", "d.csv", "-m", "model", status=2).stderr
    assert "0 of 1" in run("tune", "d.csv", "-m", "model", "--spam-label", "junk").stdout


def test_a_drawn_tree_keeps_odd_words_as_text(run):
    Path("tree").write_text('Feature: wordPercent~<b>"\\&\x1b\nThreshold: 0.5\nham\nspam\n')
    caption = 'wordPercent~<b>"\\&\\x1b < 0.5?'
    assert run("draw", "-m", "tree").stdout == f"{caption}\nyes: ham\nno: spam\n"
    run("draw", "-m", "tree", "-o", "t.svg")
    texts = [node.text for node in ElementTree.parse("t.svg").findall("{*}text")]
    assert texts == [caption, "yes", "ham", "no", "spam"]
    run("draw", "-m", "tree", "-o", "t.dot")
    assert r'n0 [label="wordPercent~<b>\"\\&amp;\\x1b < 0.5?"' in Path("t.dot").read_text()
    assert 'n0 -> n2 [label="no"]' in Path("t.dot").read_text()


def test_a_deep_trees_lines_stay_short(run):
    Path("tree").write_text("Feature: x\nThreshold: 1\n" * 5000 + "ham\n" * 5001)
    lines = run("draw", "-m", "tree").stdout.splitlines()
    assert len(lines) == 10_001
    assert max(map(len, lines)) < 120


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train nope.csv -m out", "nope.csv: no such file"),
        ("train -m out", "Give DATA"),
        ("train train.csv", "Missing option"),
        ("train train.csv -m test.csv", "holds data"),
        ("train train.csv -c bayes --set vocabulary=ratio -m ratio", "is an input"),
        ("train train.csv -m no/folder/out -c bayes", "cannot write"),
        ("train train.csv -m out -c nope", "choose from bayes"),
        ("train train.csv -m out -c bayes --set gamma=1", "it has delta, vocabulary"),
        ("train --ham train.csv -m out", "every example is labelled 'ham'"),
        ("train --ham empty -m out", "nothing to train on"),
        (f"train {WEATHER} -c ngram -m out", "trains on Email data, not Weather"),
        (f"classify {WEATHER} -m ratio", "train.csv:2: this model cannot classify Weather"),
        ("classify --text a", "Name one model"),
        ("classify --text a --store empty", "empty"),
        ("classify --text a -m train.csv", "train.csv: line 2"),
        ("classify --text a -m ratio --threshold 0", "above 0"),
        ("classify --text a -m sample:trees/simple.txt --threshold 2", "does not apply"),
        ("evaluate test.csv -m ratio --set a=b", "either -m"),
        ("evaluate test.csv -m ratio --plot out.gif", ".png"),
        ("tune test.csv -m sample:trees/simple.txt", "does not apply"),
        ("tune test.csv -m ratio --max-ham-lost lots", "from 0 to 1"),
        ("explain -m sample:trees/simple.txt", "try draw"),
        ("draw -m ratio", "only a tree"),
        ("draw -m sample:trees/simple.txt -o out.png", ".svg"),
        ("nope", "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(run, ratio, line, cause):
    Path("empty").mkdir()
    result = run(*line.split(), status=2)
    last = result.stderr.splitlines()[-1]
    assert last.startswith("classifier: ")
    assert cause in last
    assert result.stdout == ""
    assert not list(Path().glob("out*"))


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert (
        'pip install ".[sklearn]"' in run("train", TRAIN, "-c", "cart", "-m", "m", status=2).stderr
    )


def test_a_terminal_gets_a_progress_bar(tmp_path, monkeypatch):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    (tmp_path / "box").write_text("x" * 10)
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    records = [Record("box", None, Email("12345"))] * 2
    with open(terminal, "w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        assert list(progress.shown(records, [tmp_path / "box"])) == records
        assert b"0%|" in os.read(screen, 1000)
    os.close(screen)
