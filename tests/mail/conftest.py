"""Stores and servers of the tests' own. None of them is the default one."""

import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from classifier.mail import Inbox
from classifier.mail.store import background, training
from tests.mail.letters import both


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home" / "data"))


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A store of 60 hams and 60 spams, which no test may change."""
    directory = tmp_path_factory.mktemp("trained")
    Inbox(directory).learn(both(60))
    return directory


@pytest.fixture
def store(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "store")


@pytest.fixture
def started(monkeypatch):
    """The stores whose training would have gone to a background process."""
    directories = []
    monkeypatch.setattr(background, "start", directories.append)
    return directories


@pytest.fixture
def large(monkeypatch, started):
    """Makes a store of a hundred mails behave as one of many thousands."""
    monkeypatch.setattr(training, "QUICK_MAILS", 20)


@pytest.fixture(scope="session")
def program(missing):
    return lambda name: shutil.which(name) or missing(name)


@pytest.fixture
def socket_path():
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        yield Path(folder) / "spamd.sock"


@pytest.fixture(scope="session")
def cap_memory():
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


@pytest.fixture
def start(executable, cap_memory):
    """Call with the arguments of `serve` to get its process, capped at 1 GB, and its address."""
    processes = []

    def serve(*arguments):
        command = [executable, "serve", *map(str, arguments)]
        processes.append(subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=cap_memory))
        line = processes[-1].stderr.readline().decode()
        assert line.startswith("Listening on "), line
        return processes[-1], line.split()[-1]

    yield serve
    for process in processes:
        process.kill()
        process.communicate()
