import os
import signal
import socket
import time

import pytest
from distributed import Client, LocalCluster

from classifier import IllegalArgumentException, bulk, files, readers, registry
from classifier.parallel import Workers


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as started:
        yield started


def test_slow_batches_go_to_other_processes_and_come_back_in_order():
    def slowly(number):
        time.sleep(0.03 if number % 2 == 0 else 0)
        return number, os.getpid()

    with Workers(cores=2) as workers:
        numbers, processes = zip(*workers.map(slowly, range(20)), strict=True)
        assert [pid for _, pid in workers.map(slowly, range(2))] == [os.getpid()] * 2
    assert numbers == tuple(range(20))
    assert set(processes) - {os.getpid()}


def test_batches_are_taken_only_as_results_are_used():
    batches = iter([0.02] * 1000)
    results = Workers(cores=2).map(time.sleep, batches)
    next(results), next(results)
    results.close()
    assert len(list(batches)) > 980


def test_a_killed_local_worker_is_an_error_and_no_hang():
    def die(number):
        time.sleep(0.02)
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)

    parent = os.getpid()
    with pytest.raises(OSError, match="killed"):
        list(Workers(cores=2).map(die, range(9)))


@pytest.mark.parametrize("command", ["classify", "evaluate"])
def test_a_cluster_gives_the_same_answers(run, cluster, monkeypatch, command):
    monkeypatch.setattr(bulk, "BATCH_RECORDS", 4)
    remote = ["--scheduler", cluster.scheduler_address]
    run("train", "sample:data/emails/train.csv", "-m", "here")
    run("train", "sample:data/emails/train.csv", "-m", "there", *remote)
    assert files.find("here").read_text() == files.find("there").read_text()
    arguments = [command, "sample:data/emails/test.csv", "-m", "here", "--json"]
    assert run(*arguments, *remote).stdout == run(*arguments).stdout


def test_a_cluster_compares_to_the_same_errors(run, cluster):
    def errors(*more):
        printed = run(
            "compare", "sample:data/emails/train.csv", "-c", "bayes", "-c", "tree", *more
        ).stdout
        return [line.split()[:4] for line in printed.splitlines()]

    assert errors("--scheduler", cluster.scheduler_address) == errors()


def test_a_cluster_worker_killed_mid_run_loses_nothing(cluster, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_RECORDS", 2)
    model, records = (
        registry.load("sample:trees/emails.txt"),
        list(readers.read("sample:data/emails/train.csv")),
    )
    with Client(cluster) as client, Workers(cluster.scheduler_address) as workers:
        answers = bulk.predict(model, records, workers)
        found = [next(answers) for _ in range(20)]
        os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
        found += answers
    assert found == list(bulk.predict(model, records))


def test_a_cluster_without_workers_is_refused_and_not_waited_for():
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty,
        Workers(empty.scheduler_address) as workers,
        pytest.raises(IllegalArgumentException, match="no workers"),
    ):
        workers.map(abs, [1])


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("classifier.parallel._CONNECT_TIMEOUT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(IllegalArgumentException, match="no Dask scheduler answers"):
            Workers(f"tcp://127.0.0.1:{ours.getsockname()[1]}")
