"""The built wheel, as a new user gets it: outside the checkout, with no extras."""

import json
import shutil
import subprocess
import sys
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BASE = [
    "attrs",
    "chardet",
    "click",
    "numpy",
    "platformdirs",
    "selectolax",
    "tqdm",
    "webencodings",
]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def build(source, folder):
    """A wheel of a copy, so that building leaves nothing in the checkout."""
    copy = shutil.copytree(
        source,
        folder / source.name,
        ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"),
    )
    subprocess.run(
        [*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", copy, copy], check=True
    )
    return next(copy.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with our wheel, the example plugin, and links to the base libraries."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder / "venv", symlinks=True)
    wheels = [build(source, folder) for source in (ROOT, ROOT / "examples/shouting")]
    python = folder / "venv/bin/python"
    subprocess.run([*PIP, "--python", python, "install", "--no-deps", *wheels], check=True)
    site = next(folder.glob("venv/lib/*/site-packages"))
    for library in map(metadata.distribution, BASE):
        for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            (site / top).symlink_to(library.locate_file(top))
    return folder


@pytest.fixture
def shell(installed, tmp_path):
    def run(line, input=""):
        environment = {"PATH": f"{installed}/venv/bin:/usr/bin:/bin", "HOME": str(tmp_path)}
        return subprocess.run(
            line,
            shell=True,
            input=input,
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )

    return run


def test_the_wheel_holds_every_module_and_shipped_file(installed):
    with zipfile.ZipFile(next(installed.glob(f"{ROOT.name}/*.whl"))) as wheel:
        held = set(wheel.namelist())
    for folder, home in [
        ("classifier", ""),
        ("models", ""),
        ("data", "classifier/"),
        ("trees", "classifier/"),
    ]:
        paths = [
            p for p in (ROOT / folder).rglob("*") if p.is_file() and "__pycache__" not in p.parts
        ]
        assert {f"{home}{path.relative_to(ROOT)}" for path in paths} <= held


def test_it_runs_in_an_empty_folder(shell):
    assert "Overall: 0." in shell("classifier menu", "2\nsample:trees/simple.txt\n2\n4\n").stdout
    spam = "Click here to claim your FREE cash prize! Limited time offer, order now"
    assert (
        shell(f"classifier classify -m sample:data/demo/ngram.model --text '{spam}'").stdout
        == "spam\n"
    )
    assert shell("python -m classifier --version").stdout.endswith(
        metadata.version("classifier") + "\n"
    )


def test_an_installed_plugin_is_used_by_name_from_the_menu(shell, tmp_path):
    assert "Overall: 0." in shell("classifier menu -c shouting", "1\n2\n3\nloud\n4\n").stdout
    assert (tmp_path / "loud").read_text().startswith("Classifier: shouting 1\n")
    assert "Overall: 0." in shell("classifier menu", "2\nloud\n2\n4\n").stdout
    assert "--set sharpness=FLOAT" in shell("classifier list").stdout
    assert (
        shell("""python -c 'from classifier import checks; checks.run("shouting")'""").returncode
        == 0
    )


def test_a_cart_loads_without_scikit_learn(run, shell):
    run("train", "sample:data/emails/train.csv", "-c", "cart", "-m", "cart")
    line = "classify sample:data/emails/test.csv -m cart"
    assert shell(f"classifier {line}").stdout == run(*line.split()).stdout
    assert shell("python -c 'import sklearn'").returncode == 1


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("classifier train sample:data/emails/train.csv -c cart -m m", "sklearn"),
        ("python -c 'import classifier.sklearn'", "sklearn"),
        ("touch a.xlsx; classifier train a.xlsx -m m", "xlsx"),
        ("classifier compare sample:data/emails/train.csv --plot p.png", "plot"),
        ("classifier train sample:data/emails/train.csv -m m --scheduler unused", "dask"),
        ("classifier lab", "lab"),
    ],
)
def test_a_feature_that_needs_an_extra_names_it(shell, line, extra):
    done = shell(line)
    assert f'pip install ".[{extra}]"' in done.stderr.splitlines()[-1]
    assert done.returncode == (1 if line.startswith("python") else 2)


def test_the_demo_model_lets_everyday_mail_through(run, corpus):
    demo = ["-m", "sample:data/demo/ngram.model"]
    assert run("classify", *demo, "--text", "See you at lunch tomorrow?").stdout == "ham\n"
    unseen = run("evaluate", corpus("tasks") / "enron2/test.csv", *demo, "--json").stdout
    assert json.loads(unseen)["recall"]["ham"] > 0.94
