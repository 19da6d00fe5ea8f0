import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from classifier import Weather, files
from classifier.cli import menu

CLIENT = Path(__file__).parents[2] / "client.py"
WEATHER = ["--train", "sample:data/weather/train.csv", "--test", "sample:data/weather/test.csv"]
WELCOME = "Welcome to the CSE 123 Classifier! To begin, enter your desired mode of operation:\n"
MODES = "\n1) Train classification model\n2) Load model from file\nEnter your choice here: "
QUESTION = "\nWhat would you like to do with your model?\n"
ACTIONS = (
    "\n1) Test with an input file\n2) Get testing accuracy\n3) Save to a file\n4) Quit\n"
    "Enter your choice here: "
)


def typed(*answers):
    return "".join(f"{answer}\n" for answer in answers)


def client(folder, *answers, script=CLIENT):
    return subprocess.run(
        [sys.executable, script], input=typed(*answers), cwd=folder, capture_output=True, text=True
    )


def test_the_assignments_first_transcript(corpus, tmp_path):
    folder = shutil.copytree(corpus("course"), tmp_path / "course")
    shutil.copy(files.find("sample:data/weather/test.csv"), folder / "data/weather")
    done = client(folder, 2, "trees/simple.txt", 2, 1, "weather/test.csv", 4)
    assert re.sub(r"(ham, )+", "ham, ", done.stdout) == (
        f"{WELCOME}{MODES}Please enter the path to the file you'd like to load: {QUESTION}"
        f"{ACTIONS}Overall: 0.8637632607481853\nham: 0.9961365099806826\n"
        f"{ACTIONS}Please enter the file you'd like to test: Results: [ham, ham]\n{ACTIONS}"
    )
    assert "spam is left out" in done.stderr
    assert "text from Summary" in done.stderr


def test_the_second_transcript_saves_a_tree_that_loads_again(run, corpus, shared):
    emails = corpus("course") / "data/emails"
    paths = ["--train", emails / "train.csv", "--test", emails / "test.csv"]
    figures = "Overall: 0.6912339475153545\nham: 0.6834084567503756\nspam: 0.742296918767507\n"
    assert run("menu", *paths, input=typed(1, 2, 3, "destinationFile.txt", 4)).stdout == (
        f"{WELCOME}{MODES}{QUESTION}{ACTIONS}{figures}"
        f"{ACTIONS}Please enter the file name you'd like to save to: {ACTIONS}"
    )
    expected = shared / "expected/tree-from-train.txt"
    assert Path("destinationFile.txt").read_bytes() == expected.read_bytes()
    assert figures in run("menu", *paths, input=typed(2, "destinationFile.txt", 2, 4)).stdout


def test_mistakes_get_one_line_and_keep_the_model(run):
    Path("bad.txt").write_text("Feature: x\n")
    Path("mine.csv").write_text("label,text\nham,a\n")
    answers = ["x", 0, 2, "nope", 2, "bad.txt", 2, "'sample:trees/simple.txt'"]
    answers += [1, "", 1, "-", 3, "no/folder/tree", 3, "mine.csv", 3, "my tree", 4]
    result = run("menu", "--test", "mine.csv", input=typed(*answers))
    assert result.stdout.count("Please enter a valid option from above: ") == 2
    causes = ["no such file", "line 2", "no file", "name a file", "cannot write", "is an input"]
    assert all(map(str.__contains__, result.stderr.splitlines(), causes))
    assert len(result.stderr.splitlines()) == len(causes)
    assert Path("my tree").read_text().startswith("Feature: wordPercent~here")


def test_another_classifier_is_found_again_from_its_file(run):
    trained = run("menu", "-c", "bayes", input=typed(1, 2, 3, "model", 4)).stdout
    loaded = run("menu", input=typed(2, "model", 2, 4)).stdout
    assert Path("model").read_text().startswith("Classifier: bayes 1\n")
    assert re.findall("Overall: .*", trained) == re.findall("Overall: .*", loaded) != []
    assert "choose from" in run("menu", "-c", "nope", status=2).stderr


def test_weather_needs_no_edit_and_other_mismatches_are_refused(run):
    result = run("menu", *WEATHER, input=typed(1, 2, 1, "sample:data/emails/test.csv", 4))
    assert "Overcast: 0." in result.stdout
    assert "cannot classify Email" in result.stderr
    mismatched = run("menu", *WEATHER, input=typed(2, "sample:trees/simple.txt", 2, 1, WEATHER[-1]))
    assert "cannot classify Weather" in mismatched.stderr
    assert "Results: [ham, " in mismatched.stdout


def test_editing_the_constants_works_as_in_java(tmp_path, run):
    edited = CLIENT.read_text().replace("data/emails", "sample:data/weather")
    edited = edited.replace("INDEX = 0", "INDEX = 1").replace("Email.toC", "Weather.toC")
    (tmp_path / "client.py").write_text(edited)
    expected = run("menu", *WEATHER, input=typed(1, 2, 4)).stdout
    assert client(tmp_path, 1, 2, 4, script="client.py").stdout == expected


def test_an_edited_converter_decides_what_is_read(monkeypatch, capsys, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,low\n9,high\n")
    monkeypatch.setattr(sys, "argv", ["client.py"])
    monkeypatch.setattr(sys, "stdin", open(tmp_path / "in", "w+"))  # noqa: SIM115
    sys.stdin.write(typed(1, 1, tmp_path / "t.csv", 4))
    sys.stdin.seek(0)
    with pytest.raises(SystemExit), sys.stdin:
        menu.start(
            train_file=tmp_path / "t.csv", label_index=1, converter=lambda r: Weather(r[0], 0, 0)
        )
    assert "Results: [low, high]" in capsys.readouterr().out


def test_only_the_unedited_defaults_fall_back_to_the_samples_and_say_so(run, tmp_path):
    for done in run("menu", input=typed(1, 2, 4)), client(tmp_path, 1, 2, 4):
        assert "Overall: " in done.stdout
        assert re.findall(r"our own sample:data/emails/(\w+)", done.stderr) == ["train", "test"]
    named = run("menu", "--test", "data/emails/test.csv", input=typed(1, 2, 4))
    assert "Overall: " not in named.stdout
    assert "no such file or folder; for the one that we ship, name sample:" in named.stderr


def test_the_courses_missing_weather_file_is_not_replaced_by_ours(corpus):
    done = client(corpus("course"), 2, "trees/simple.txt", 1, "weather/test.csv", 4)
    assert "Results" not in done.stdout
    assert "name sample:data/weather/test.csv" in done.stderr


def test_the_end_of_input_leaves_quietly(run):
    result = run("menu", input=typed(2))
    assert result.stdout.endswith("load: \n")
    assert result.stderr == ""


def test_ctrl_c_leaves_quietly(executable):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [executable, "menu"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        process.stdout.read(len(WELCOME + MODES))
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_a_dragged_file_may_have_backslashes_before_its_spaces(run):
    Path("my tree (1).txt").write_text("spam\n")
    assert "spam: 1.0" in run("menu", input="2\nmy\\ tree\\ \\(1\\).txt \n2\n4\n").stdout
