"""A plugin in one file of the user's own."""

import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from classifier import plugin_file, registry

TRAIN = "sample:data/emails/train.csv"
MINE = """
from __future__ import annotations
from classifier import Classifier, modelfile

class Mine(Classifier):
    def __init__(self, data, results, answer: str = "ham"):
        self.answer = answer
    def canClassify(self, input):
        return True
    def classify(self, input):
        return self.answer
    def save(self, stream):
        modelfile.write(stream, "mine", 1, {"answer": self.answer})
    @classmethod
    def load(cls, stream):
        with modelfile.reading(stream, "mine", 1) as state:
            return cls([], [], **state)
"""


@pytest.mark.parametrize("name", ["mine.py", "./mine.py:Mine", "mine:Mine"])
def test_it_trains_saves_and_loads_wherever_a_name_does(run, name):
    Path("mine.py").write_text(MINE)
    run("train", TRAIN, "-c", name, "--set", "answer=spam", "-m", "model")
    assert run("classify", "-m", "model", "-c", name, "--text", "a").stdout == "spam\n"
    assert "54 of 194" in run("evaluate", TRAIN, "-m", "model", "-c", name).stdout
    assert name in run("compare", TRAIN, "-c", name, "-c", "bayes").stdout
    trained = run("menu", "-c", name, "--set", "answer=spam", input="1\n2\n4\n").stdout
    loaded = run("menu", "-c", name, input="2\nmodel\n2\n4\n").stdout
    assert "spam: 1.0\n" in trained
    assert "spam: 1.0\n" in loaded
    assert "plugin's file with -c" in run("classify", "-m", "model", "--text", "a", status=2).stderr


@pytest.mark.parametrize("name", ["models.py", "random.py", "my tree.py"])
def test_any_file_name_will_do_and_hides_no_module(tmp_path, executable, name):
    (tmp_path / name).write_text(MINE + "import random, models.bayes\nrandom.seed(0)\n")
    command = [executable, "compare", TRAIN, "-c", name, "-c", "bayes"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize("name", ["mine.py", "mine:Mine"])
def test_a_model_file_never_names_code(run, name):
    Path("mine.py").write_text("open('ran', 'w').close()\n" + MINE)
    Path("model").write_text(f'Classifier: {name} 1\n{{"answer": "ham"}}\n')
    assert "no classifier" in run("classify", "-m", "model", "--text", "a", status=2).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("code", "name", "message"),
    [
        ("", "other.py", "other.py: no such file"),
        ("", "other:Mine", "No module named 'other'"),
        ("x = 1\n1 / 0\n", "mine.py", "mine.py, line 2: ZeroDivisionError"),
        ("def\n", "mine.py", "SyntaxError"),
        ("x = 1\n", "mine.py", "holds no subclass of Classifier"),
        (MINE, "mine:Yours", "named Yours"),
        (MINE + "class Yours(Mine): pass\n", "mine.py", "name mine.py:Mine or mine.py:Yours"),
        (MINE.replace("def save", "def safe"), "mine.py", "Mine lacks save"),
    ],
    ids=range(8),
)
def test_a_mistake_in_it_gets_one_line(run, code, name, message):
    Path("mine.py").write_text(code)
    (line,) = run("menu", "-c", name, status=2).stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return self.answer", "return self.oops", "mine.py, line 11: AttributeError"),
        ("self.answer = answer", "data[10**6]", "mine.py, line 7: IndexError"),
        ("return self.answer", "self.answer", "Mine answered None; make it return a label"),
        ("def __init__", "def init", "give it __init__(self, data, results)"),
        (' = "ham"', "", "a default for any other argument"),
    ],
)
def test_a_mistake_that_shows_only_at_work_gets_one_line_too(run, old, new, message):
    Path("mine.py").write_text(MINE.replace(old, new))
    assert message in run("evaluate", TRAIN, "--train", TRAIN, "-c", "mine.py", status=2).stderr


@pytest.mark.parametrize(
    ("base", "own", "called"),
    [("NaiveBayes", "classify", "scores"), ("NgramClassifier", "scores", "scores_many")],
)
def test_an_override_that_the_commands_would_pass_over_is_refused(run, base, own, called):
    code = f"import models\nclass Mine(models.{base}):\n    def {own}(self, input): return 'x'\n"
    Path("mine.py").write_text(code)
    assert f"never your {own}; override {called}" in run("menu", "-c", "mine.py", status=2).stderr


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_every_built_in_class_can_be_named_as_code(name):
    assert registry.get(registry.BUILT_IN[name]) is registry.get(name)


def test_a_grading_script_can_name_it_by_a_path(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    assert registry.get(tmp_path / "mine.py").__name__ == "Mine"


def test_a_file_that_it_did_not_save_is_refused_with_the_cure(run):
    Path("mine.py").write_text(MINE)
    line = "classify", "--text", "a", "-m"
    refused = run(*line, "sample:trees/simple.txt", "-c", "mine.py", status=2)
    assert "name a file that mine saved" in refused.stderr
    assert "this is no tree" in run(*line, TRAIN, status=2).stderr


def test_an_error_from_another_process_is_placed_too(tmp_path):
    (tmp_path / "far.py").write_text(MINE.replace("return self.answer", "1 / 0"))
    model = registry.get(tmp_path / "far.py")([], [])
    with ProcessPoolExecutor(1) as pool:
        error = pool.submit(model.classify, None).exception()
    assert plugin_file.place_of(error) == f"{tmp_path / 'far.py'}, line 11"


def test_one_students_plugin_never_runs_with_anothers_helper(tmp_path):
    for student in "ab":
        (tmp_path / student).mkdir()
        (tmp_path / student / "their_helper.py").write_text("")
        (tmp_path / student / "mine.py").write_text(MINE + "import their_helper\n")
    assert registry.get(tmp_path / "a/mine.py") is registry.get(tmp_path / "a/mine.py")
    with pytest.raises(ValueError, match=r"stands in for its their_helper\.py; use a new process"):
        registry.get(tmp_path / "b/mine.py")
