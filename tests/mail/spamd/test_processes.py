"""The processes beside the server's first: its workers, and the one that trains."""

import os
import signal
import sys
import threading
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

import pytest

from classifier.mail import Inbox, Judge
from classifier.mail.spamd import training_queue
from classifier.mail.spamd.training_queue import TrainingQueue
from classifier.mail.spamd.workers import Upkeep, Worker
from classifier.mail.store import snapshot
from tests.mail.letters import both, letter, records
from tests.mail.mailserver import eventually
from tests.mail.spamd.client import ask, request

SPAM = letter("spam", 900)


def children(process):
    listed = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    return list(map(int, listed.read_text().split()))


def test_what_tell_teaches_is_trained_by_itself(start, tmp_path, socket_path):
    Inbox(tmp_path / "s").learn(records("ham", range(60)))
    start("--store", tmp_path / "s", "--socket", socket_path, "--allow-tell", "--workers", 2)
    for number in range(60):
        told = request("TELL", letter("spam", number), "Message-class: spam", "Set: local")
        assert b"DidSet" in ask(socket_path, told)
    eventually(lambda: b"Spam: True" in ask(socket_path, request("CHECK", SPAM)))


def test_training_that_another_program_left_is_taken_up(serving, store, socket_path, large):
    Inbox(store).learn(records("ham", range(100, 119)), train=False)
    Inbox(store).train(hurry=True)
    assert snapshot.load(store / "model").trained == 120

    def talk():
        ask(socket_path, request("CHECK", SPAM))
        eventually(lambda: snapshot.load(store / "model").trained == 139)

    serving(talk)


def test_the_server_goes_on_when_a_worker_is_killed(start, trained, socket_path):
    process, _ = start("--store", trained, "--socket", socket_path, "--workers", 2)
    (worker,) = eventually(lambda: children(process))
    os.kill(worker, signal.SIGKILL)
    assert b"a worker ended" in process.stderr.readline()
    assert b"Spam: True" in ask(socket_path, request("CHECK", SPAM))
    process.terminate()
    assert process.wait() == 0


def test_no_worker_outlives_a_killed_server(start, trained, socket_path):
    process, _ = start("--store", trained, "--socket", socket_path, "--workers", 3)
    eventually(lambda: len(children(process)) == 2)
    process.kill()
    assert process.stderr.read() == b""  # This returns when the last of them has closed the pipe.


def test_a_worker_leaves_troubles_and_training_to_the_first_process():
    stopped, asked = threading.Event(), []

    def serve(upkeep):
        upkeep.report("trouble")
        stopped.wait()
        upkeep.train(Path("store"))

    worker = Worker(serve, stopped.set)
    worker.stop()
    worker.relay_to(Upkeep(asked.append, asked.append))
    assert asked == ["trouble", Path("store")]


@pytest.fixture
def reports():
    return SimpleQueue()


def test_one_stores_failure_is_reported_and_the_next_is_trained(tmp_path, store, reports):
    (store / "mail.db").write_bytes(b"rubbish" * 999)
    Inbox(tmp_path / "new").learn(both(60), train=False)
    with closing(TrainingQueue(reports.put)) as queue, Judge(tmp_path / "new") as judge:
        queue.add(store)
        queue.add(tmp_path / "new")
        eventually(lambda: judge.verdict(SPAM).is_spam)
        assert [reports.get(timeout=120)] == list(training_queue.train([str(store)]))


@pytest.mark.parametrize(
    ("python", "report"), [("/missing", "cannot start"), ("false", "status 1")]
)
def test_a_training_process_that_fails_is_reported(store, reports, monkeypatch, python, report):
    monkeypatch.setattr(sys, "executable", python)
    with closing(TrainingQueue(reports.put)) as queue:
        queue.add(store)
        assert report in reports.get(timeout=120)
