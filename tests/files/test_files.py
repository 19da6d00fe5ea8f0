import os

import pytest

from classifier import IllegalArgumentException, files


def test_a_path_is_the_users_own_and_sample_names_the_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=r"name sample:trees/simple\.txt"):
        files.find("trees/simple.txt")
    with pytest.raises(FileNotFoundError, match=r"name sample:data/weather/test\.csv"):
        files.find("weather/test.csv")
    (tmp_path / "trees").mkdir()
    (tmp_path / "trees/simple.txt").write_text("mine")
    assert files.find("trees/simple.txt").read_text() == "mine"
    assert files.find("sample:trees/simple.txt").read_text().startswith("Feature")


@pytest.mark.parametrize("path", ["", "sample:", "sample:setup.cfg", "sample:data/../setup.cfg"])
def test_nothing_else_is_a_sample(path):
    with pytest.raises(FileNotFoundError, match="check the path"):
        files.find(path)


def test_a_sample_is_never_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(IllegalArgumentException, match="a sample cannot be written"):
        files.write_text("sample:model", "text")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(UnicodeError):
        files.write_text(tmp_path / "model", "new \ud800")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("model", "old")]


def test_a_rewritten_file_keeps_its_permissions_and_links(tmp_path):
    files.write_text(tmp_path / "model", "old", mode=0o600)
    (tmp_path / "link").symlink_to("model")
    files.write_text(tmp_path / "link", "new")
    assert (tmp_path / "model").read_text() == "new"
    assert (tmp_path / "model").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    files.write_text(tmp_path / "pipe", "through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


@pytest.mark.parametrize(("encoding", "message"), [("ascii", "encoding="), ("nope", "no encoding")])
def test_a_wrong_encoding_is_named(encoding, message):
    with pytest.raises(IllegalArgumentException, match=message):
        files.decode("£".encode(), "file", encoding)
