"""`classify`: sheets of answers, remembered columns, an open pipe, and refusals."""

import csv
import io
import json
import math
import re
import subprocess
from pathlib import Path

import pytest

from classifier import Classifier, Email, IllegalArgumentException, modelfile, registry
from classifier.readers import Options, pipe
from models import NaiveBayes

MODEL = ["-m", str(Path(__file__).parents[1] / "formats/bayes-1.model")]
WIN, LUNCH = "win cash now", "lunch at noon"
BOTH = ["--column", "Topic", "--column", "Words"]


def save(name, *columns, header=None):
    """Twenty rows in which only the topic tells spam from ham."""
    cells = {
        "Topic": lambda n: ["lunch at noon today", "win free cash now"][n % 2],
        "Words": lambda n: f"please read this note, which is number {n // 2}",
        "Verdict": lambda n: ["ok", "junk"][n % 2],
        "Channel": lambda n: ["web", "app"][n // 10],
        "id": lambda n: f"{n:03}",
    }
    with open(name, "w", newline="") as file:
        rows = ([cells[column](n) for column in columns] for n in range(20))
        csv.writer(file).writerows([header or columns, *rows])
    return name


def labels(result):
    return [line.partition("\t")[0] for line in result.stdout.splitlines()]


def objects(result):
    return list(map(json.loads, result.stdout.splitlines()))


@pytest.fixture
def trained(run):
    """The flags for a model of two columns that nobody would guess."""
    data = save("train.csv", "Topic", "Words", "Channel", "Verdict")
    run("train", data, "-c", "bayes", *BOTH, "--label", "Verdict", "-m", "my.model")
    return ["-m", "my.model"]


def test_a_sheet_holds_the_same_answers_as_the_json(run, trained):
    done = run("classify", save("new.csv", "id", "Words", "Topic"), *trained, "-o", "out.csv")
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("", "Wrote 20 rows to out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["predicted"] for row in rows] == ["ok", "junk"] * 10
    for row, each in zip(
        rows, objects(run("classify", "new.csv", *trained, "--json")), strict=True
    ):
        odds = math.exp(abs(each["scores"]["ok"] - each["scores"]["junk"]))
        assert float(row["probability"]) == pytest.approx(odds / (1 + odds), abs=1e-6)
        assert row["id"] == each["id"]
    assert rows[7]["id"] == "007"


def test_a_tree_leaves_the_probability_empty(run):
    run("classify", "-m", "sample:trees/simple.txt", "--text", "hello", "-o", "out.jsonl")
    assert json.loads(Path("out.jsonl").read_text())["probability"] is None


def test_a_sheet_never_replaces_an_input_and_is_not_also_json(run, trained, executable):
    before = Path("train.csv").read_bytes()
    refused = run("classify", "train.csv", *trained, "-o", "./train.csv", status=2)
    assert "among the inputs" in refused.stderr
    with open("train.csv") as file:
        command = [executable, "classify", *trained, "-o", "train.csv"]
        assert (
            b"among the inputs" in subprocess.run(command, stdin=file, capture_output=True).stderr
        )
    assert Path("train.csv").read_bytes() == before
    assert ".jsonl" in run("classify", *trained, "-o", "a.csv", "--json", status=2).stderr
    assert (
        "gone.csv: no such" in run("classify", "gone.csv", *trained, "-o", "a.csv", status=2).stderr
    )


def test_a_model_finds_its_columns_in_any_order_and_case(run, trained):
    save(
        "new.csv", "Channel", "Verdict", "Words", "Topic", header=["c", "VERDICT", "words", "TOPIC"]
    )
    assert labels(run("classify", "new.csv", *trained)) == ["ok", "junk"] * 10
    assert objects(run("evaluate", "new.csv", *trained, "--json"))[0]["correct"] == 20
    assert "junk\tnew.csv:3" in run("explain", "new.csv", *trained).stdout
    tuned = run("tune", "new.csv", *trained, "--spam-label", "junk", "--json")
    assert objects(tuned)[0]["lose_no_ham"]["spam_missed"] == 0
    menu = run("menu", "--test", "new.csv", input="2\nmy.model\n1\nnew.csv\n2\n4\n").stdout
    assert "Results: [ok, junk, ok" in menu
    assert "Overall: 1.0" in menu


def test_a_table_without_the_models_columns_is_refused_until_a_flag_names_others(run, trained):
    save("half.csv", "id", "Words")
    assert "no one column named Topic" in run("classify", "half.csv", *trained, status=2).stderr
    save("other.csv", "Topic", "Words", header=["Heading", "Text"])
    assert "with --column" in run("classify", "other.csv", *trained, status=2).stderr
    assert labels(run("classify", "other.csv", *trained, "--column", "1")) == ["ok", "junk"] * 10


@pytest.mark.parametrize("columns", [["Topic"], ["id", "Channel", "Topic"]])
def test_a_table_with_only_one_text_is_fine(run, trained, columns):
    save("one.csv", *columns, header=[*columns[:-1], "message"])
    assert labels(run("classify", "one.csv", *trained)) == ["ok", "junk"] * 10


def test_a_class_still_loads_its_own_file_which_is_still_one_json_object(trained):
    with open("my.model") as file:
        assert NaiveBayes.load(file).classify(Email("free cash")) == "junk"
    assert json.loads(Path("my.model").read_text().partition("\n")[2])["delta"] == 0.7


def test_a_plugin_with_a_format_of_its_own_gets_back_just_what_it_wrote(run, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})

    @registry.register("lines")
    class CountsLines(Classifier):
        def __init__(self, data=None, results=None):
            pass

        def canClassify(self, input):
            return True

        def classify(self, input):
            return str(len(input.content.splitlines()))

        def save(self, stream):
            stream.write("Classifier: lines 1\nnot JSON\n")

        @classmethod
        def load(cls, stream):
            assert stream.read() == "Classifier: lines 1\nnot JSON\n"
            return cls()

    run("train", save("a.csv", "Topic", "Words", "Verdict"), "-c", "lines", *BOTH, "-m", "m")
    with open("m") as file:
        CountsLines.load(file)
    assert labels(run("classify", "a.csv", "-m", "m", *BOTH)) == ["2"] * 20


def test_a_file_of_many_lines_says_how_to_get_an_answer_for_each(run):
    Path("list.txt").write_text(f"{WIN}\r\n{LUNCH}, then\n\n{WIN}")
    assert "for an answer to each line, say --lines" in run("classify", "list.txt", *MODEL).stderr
    found = run("classify", "list.txt", *MODEL, "--lines")
    assert [labels(found)[line] for line in (0, 1, 3)] == ["spam", "ham", "spam"]
    assert found.stdout.endswith("list.txt:4\n")


@pytest.mark.parametrize("flags", [[], ["--lines"]])
def test_each_line_of_an_open_pipe_is_answered_as_it_comes(executable, flags):
    command = [executable, "classify", *MODEL, "--json", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        for number, (text, label) in enumerate([(WIN, "spam"), (LUNCH, "ham")], 1):
            line = text if flags else json.dumps({"id": [number], "text": text})
            # The space is the start of a next line, whose end must not be waited for.
            child.stdin.write(f"{line}\n ".encode())
            child.stdin.flush()
            answer = json.loads(child.stdout.readline())
            assert (answer["label"], answer["source"]) == (label, f"standard input:{number}")
            assert answer.get("id") == (None if flags else [number])
        child.communicate()
    assert child.returncode == 0


def test_a_pipes_objects_may_differ_and_the_lines_above_a_bad_one_are_answered(run, monkeypatch):
    monkeypatch.setattr(pipe, "_CHUNK_BYTES", 50)
    lines = [{"ID": 0, "text": WIN}, {"body": WIN, "id": math.nan}, LUNCH, {"id": "x"}, 5]
    done = run("classify", *MODEL, "--json", input="\n".join(map(json.dumps, lines)), status=2)
    assert [each["label"] for each in objects(done)][:3] == ["spam", "spam", "ham"]
    assert [each.get("id") for each in objects(done)] == [0, None, None, "x"]
    assert "standard input, line 5: expected a JSON object" in done.stderr


@pytest.mark.parametrize("first", ["", "12", "http://a.example"])
def test_a_pipes_first_text_does_not_hide_its_key(run, monkeypatch, first):
    monkeypatch.setattr(pipe, "_CHUNK_BYTES", 10)
    lines = [json.dumps({"text": text, "topic": LUNCH, "n": 4}) for text in (first, WIN)]
    assert labels(run("classify", *MODEL, input="\n".join(lines)))[1] == "spam"


def test_a_pipe_is_read_by_the_models_columns(run, trained):
    line = json.dumps({"text": "lunch at noon today", "words": "read this", "topic": "free cash"})
    assert labels(run("classify", *trained, input=line)) == ["junk"]


@pytest.mark.parametrize("content", ['{"rows": [{"text": "a"}, {"text": "b"}]}', "text\na\nb\n"])
def test_any_other_table_on_a_pipe_is_read_whole(content):
    (burst,) = pipe.bursts(io.BytesIO(content.encode()), Options(labelled=False))
    assert [record.body for record in burst] == [Email("a"), Email("b")]


@pytest.mark.parametrize(
    ("row", "rows", "message"),
    [
        ("x{n},some words", 12, "a.csv: 12 examples have 12 different labels; .*--label"),
        ("x{n},some words", 9000, "a.csv: 2000 examples have 2000 different labels"),
        ("x{odd},", 12, "a.csv: every text is empty"),
        ("{odd}, ", 12, "a.csv: every text is empty"),
    ],
)
def test_data_with_nothing_to_learn_is_refused(run, row, rows, message):
    lines = (row.format(n=n, odd=n % 2) for n in range(rows))
    Path("a.csv").write_text("\n".join(["label,text", *lines]))
    assert re.search(message, run("train", "a.csv", "-c", "bayes", "-m", "m", status=2).stderr)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('Classifier: bayes 1\n{"delta":1,"mails":{},"counts":{},"unseen":[]}', "no labels"),
        ('Classifier: ratio 1\n{"mails":{},"holding":{},"threshold":1}', "two labels"),
        ('Classifier: bayes 1\n{"_trained_on":7}', "list of columns is damaged"),
        ("y\n" * 600_000, "not a model, which begins"),
        ("Feature: x\n" * 300_000, "not a model, which is under 2 MB"),
    ],
    ids=range(5),
)
def test_a_model_with_no_labels_or_without_end_is_refused(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(modelfile, "_MAX_BYTES", 2 << 20)
    (tmp_path / "bad").write_text(content)
    with pytest.raises(IllegalArgumentException, match=message):
        registry.load(tmp_path / "bad")
