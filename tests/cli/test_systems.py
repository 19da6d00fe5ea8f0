"""What differs between systems and shells. Windows is imitated here, and not run."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest

from classifier import cli
from classifier.cli import streams


def test_files_and_pipes_are_utf8_whatever_the_systems_code_page(tmp_path, executable):
    (tmp_path / "é.csv").write_text("label,text\n垃圾,win\nwanted,lunch\n", "utf-8")
    done = subprocess.run(
        [executable, "menu", "--train", "é.csv"],
        input="1\n1\né.csv\n4\n".encode(),
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert "Results: [垃圾, wanted]" in done.stdout.decode()


def test_on_windows_wildcards_are_expanded_in_paths_and_never_in_a_text(run, monkeypatch, capsys):
    for name in "a.txt", "b.txt":
        Path(name).write_text("hello")
    command = cli.main.get_command(click.Context(cli.main), "classify")
    for parameter in command.params:
        monkeypatch.setattr(parameter, "callback", parameter.callback)
    windows = type(sys)("windows")
    vars(windows).update(vars(sys), platform="win32", stdout=sys.stdout)
    monkeypatch.setattr(cli, "sys", windows)
    system = type(os)("nt")
    vars(system).update(vars(os), name="nt")
    monkeypatch.setattr(click.core, "os", system)
    arguments = ["classify", "-m", "sample:trees/simple.txt", "--text", "*", "*.txt"]
    monkeypatch.setattr(sys, "argv", ["classifier", *arguments])
    with pytest.raises(SystemExit):
        cli.main()
    assert capsys.readouterr().out == "ham\nham\ta.txt\nham\tb.txt\n"


def test_a_closed_pipe_is_known_by_its_windows_name_too(monkeypatch):
    closed, bad_name = OSError(errno.EINVAL, "Invalid"), OSError(errno.EINVAL, "Invalid", "a?b")
    assert not streams.is_closed_pipe(closed)
    monkeypatch.setattr(sys, "platform", "win32")
    assert streams.is_closed_pipe(closed)
    assert not streams.is_closed_pipe(bad_name)


def test_an_error_lets_no_terminal_escape_through(run):
    Path("a.csv").write_text("label,class,\x1b]0;title\x07\na,b,c\n")
    for arguments in ["\x1b[2J.csv"], ["a.csv", "--label", "nope"]:
        printed = run("train", *arguments, "-m", "model", status=2).stderr
        assert "\\x1b" in printed
        assert "\x1b" not in printed


def test_a_models_file_in_the_working_directory_hides_nothing_from_the_command(tmp_path):
    (tmp_path / "models.py").write_text("raise SystemExit(9)")
    command = ["-m", "classifier", "classify", "-m", "sample:trees/simple.txt", "--text", "a"]
    done = subprocess.run([sys.executable, *command], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"ham\n"
