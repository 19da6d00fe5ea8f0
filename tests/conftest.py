"""Fixtures for every test: the shared data, and the command."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from classifier.cli import main

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def missing():
    """Call with what a test lacks: it skips, or fails in CI."""

    def stop(what):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")

    return stop


@pytest.fixture(scope="session")
def shared(missing):
    folder = ROOT.parent / "shared"
    return folder if folder.is_dir() else missing("../shared")


@pytest.fixture(scope="session")
def corpus(shared, tmp_path_factory):
    """Call with an archive's name, such as "tasks", to get its unpacked folder."""
    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent

    def unpack(name):
        folder = base / f"corpus-{name}"
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=base))
            archive = shared / "corpora" / f"{name}.tar.xz"
            subprocess.run(["tar", "-xf", archive, "-C", draft], check=True)
            with suppress(OSError):  # The other test process was quicker.
                (draft / name).rename(folder)
        return folder

    return unpack


@pytest.fixture(scope="session")
def executable():
    """The path of the installed `classifier` command."""
    return str(Path(sysconfig.get_path("scripts")) / "classifier")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Call with a command's arguments to run it in an empty folder, and get click's Result."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None, status=0):
        result = CliRunner().invoke(
            main, [str(each) for each in arguments], input=input, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(autouse=True)
def own_plugin_files(monkeypatch, tmp_path_factory):
    """A plugin that a test loads from a file is forgotten after it."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    before = set(sys.modules)
    yield
    for name in set(sys.modules) - before:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(
            str(tmp_path_factory.getbasetemp())
        ):
            del sys.modules[name]
