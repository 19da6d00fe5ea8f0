"""The store under kills, a full disk and crowds."""

import os
import random
import resource
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from classifier.mail import Inbox, Judge
from classifier.mail.store import snapshot, training
from tests.mail.letters import both, fork, letter, records, wait, without_verdict

SPAM = letter("spam", 900)


def learner(store, number, label="ham", extra="", **options):
    path = store.parent / f"{number}.eml"
    path.write_bytes(letter(label, number, extra))
    return fork("learn", f"--{label}", "--store", store, stdin=path, **options)


def assert_sound(store, acknowledged):
    with closing(sqlite3.connect(store / "mail.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Judge(store) as judge:
        assert not judge.verdict(SPAM).trouble
        assert [n for n in acknowledged if not judge.verdict(letter("ham", n)).learned] == []


def test_200_kills_lose_no_acknowledged_mail(tmp_path, monkeypatch, large):
    store = tmp_path / "store"
    Inbox(store).learn(both(3))
    monkeypatch.setattr(training, "_REPLAY_MAILS", 3)
    moments, acknowledged, span = random.Random(0), [], 0.05
    for number in range(100, 300):
        pid = learner(store, number)
        time.sleep(moments.uniform(0, span))
        os.kill(pid, signal.SIGKILL)
        status = wait(pid)
        assert status in (0, -signal.SIGKILL)
        acknowledged += [number] * (status == 0)
        # So that on any machine the kills fall all over a run, and a fifth of the runs finish.
        span *= 0.8 if status == 0 else 1.05
        if number % 5 == 0:
            assert_sound(store, acknowledged[-1:])
        with closing(sqlite3.connect(store / "mail.db")) as database:
            assert database.execute("SELECT count(*) FROM mail").fetchone()[0] > len(acknowledged)
    assert 10 < len(acknowledged) < 100
    assert_sound(store, acknowledged)
    for _ in range(3):
        Inbox(store).learn([])
    status = Inbox(store).status()
    assert snapshot.load(store / "model").through == status.ham + status.spam
    assert not list(store.glob(".*"))


def test_a_kill_while_the_store_is_made_leaves_none_or_a_whole_one(tmp_path):
    for number in range(0, 20, 2):
        store = tmp_path / f"store{number}"
        pid = learner(store, number)
        while not store.exists():
            time.sleep(0.0002)
        time.sleep(number / 4000)
        os.kill(pid, signal.SIGKILL)
        wait(pid)
        Inbox(store).learn(records("ham", [number]))
        assert Inbox(store).status().ham == 1


@pytest.mark.parametrize("room", [0, 4096, 40_000, 100_000])
def test_a_full_disk_loses_nothing_and_stops_no_filter(store, tmp_path, room):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    for each in store.glob("mail.db-*"):
        each.unlink()
    noise = random.Random(0).randbytes(150_000).hex()
    assert wait(learner(store, 500, extra=noise, prepare=fill)) == 75
    (tmp_path / "in").write_bytes(SPAM)
    os.mkfifo(tmp_path / "out")
    pid = fork(
        "filter", "--store", store, stdin=tmp_path / "in", stdout=tmp_path / "out", prepare=fill
    )
    assert (tmp_path / "out").read_bytes().startswith(b"X-Spam-Flag: YES")
    assert wait(pid) == 0
    assert_sound(store, range(60))
    assert wait(learner(store, 500)) == 0


def test_a_model_that_cannot_be_written_leaves_the_old_one(store, monkeypatch, run):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = (store / "model").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    result = run("learn", "--ham", "--store", store, input=letter("ham", 500), status=75)
    assert "No space left" in result.stderr
    assert (store / "model").read_bytes() == before
    assert_sound(store, [500])


def test_8_learners_beside_8_filters_all_succeed(store, tmp_path):
    (tmp_path / "in").write_bytes(SPAM)
    for start in (100, 108):
        pids = []
        for number in range(start, start + 8):
            streams = {"stdin": tmp_path / "in", "stdout": tmp_path / f"out{number}"}
            pids += [learner(store, number), fork("filter", "--store", store, **streams)]
        assert list(map(wait, pids)) == [0] * 16
    for number in range(100, 116):
        out = (tmp_path / f"out{number}").read_bytes()
        assert out.startswith(b"X-Spam-Flag: YES")
        assert without_verdict(out) == SPAM
    assert_sound(store, range(100, 116))
    assert snapshot.load(store / "model").through == 120 + 16


def test_8_learners_can_make_one_store_together(tmp_path):
    store = tmp_path / "store"
    pids = [learner(store, number, ["ham", "spam"][number % 2]) for number in range(8)]
    assert list(map(wait, pids)) == [0] * 8
    assert_sound(store, [0, 2, 4, 6])
