"""Every `console` and `python` block of the manual runs, in order, in an empty folder."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from classifier import checks, registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# A block that starts with a name is saved as that file.
FILE_NAME = re.compile(r"# (\w+\.py)\n")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_commands(block):
    """Where a page shows output, it must be the command's, with or without its notes."""
    for command, shown in COMMAND.findall(block):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], input="", capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        printed = [done.stdout, done.stderr + done.stdout]
        matches = (doctest.OutputChecker().check_output(shown, each, FLAGS) for each in printed)
        assert not shown.strip() or any(matches), f"{command}\n{printed[1]}"


def run_python(block, names):
    if named := FILE_NAME.match(block):
        Path(named[1]).write_text(block, "utf-8")
        return
    if ">>>" not in block:
        exec(block, names)
        return
    test = doctest.DocTestParser().get_doctest(block, names, "page", None, 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, executable):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setenv("PATH", os.path.dirname(executable), prepend=os.pathsep)
    for home in "HOME", "XDG_DATA_HOME":
        monkeypatch.setenv(home, str(tmp_path))
    names = {"__name__": "__main__"}
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            run_commands(block)
        else:
            run_python(block, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_no_page_installs_by_name(page):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    assert not re.search(r"pip install ['\"]?classifier\b", text)


def test_the_grading_scripts_pass_a_tree_and_a_plugin_and_fail_another_model(corpus, run, tmp_path):
    for page in "classes.md", "plugins.md":
        for _, block in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")):
            if FILE_NAME.match(block):
                run_python(block, {})
    shutil.copytree(corpus("course") / "data/emails", "data/emails")
    os.mkdir("submissions")
    for name in "tree", "bayes":
        run("train", "data/emails/train.csv", "-c", name, "-m", f"submissions/{name}.txt")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert re.findall(r"FAILED .*?\[(.*?)\]", printed) == ["submissions/bayes.txt"]
    assert f"1 failed, {1 + len(checks.ALL)} passed" in printed


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []
