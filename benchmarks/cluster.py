"""Classifying a large mailbox on a local Dask cluster of one worker, and of two."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import dask
from distributed import LocalCluster

from benchmarks.measure import CLASSIFIER, Command, Run, measure, medians, print_table, workspace

COPIES = 12
ROUNDS = 3
# Dask sets this for its workers, to make them hand freed memory back at once.
_TRIM = "MALLOC_TRIM_THRESHOLD_"


def write_mailbox(corpus: Path, box: Path) -> None:
    """An mbox that holds every mail of the corpus COPIES times."""
    raws = (
        re.sub(rb"\AFrom .*\n", b"", path.read_bytes()) for path in sorted(corpus.glob("*/*/*"))
    )
    quoted = (re.sub(rb"(?m)^From ", b">From ", raw) for raw in raws)
    once = b"".join(b"From - Mon Jan  1 00:00:00 2024\n%s\n\n" % raw for raw in quoted)
    with box.open("wb") as file:
        file.writelines([once] * COPIES)


def on_cores(command: Command, cores: int) -> Run:
    return measure(["taskset", "-c", f"0-{cores - 1}", *command], repeat=1)


def on_cluster(command: Command, workers: int) -> Run:
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **local) as cluster:
        return measure([*command, "--scheduler", cluster.scheduler_address], repeat=1)


def on_untrimmed_cluster(command: Command, workers: int) -> Run:
    os.environ.pop(_TRIM, None)
    with dask.config.set({f"distributed.nanny.pre-spawn-environ.{_TRIM}": None}):
        return on_cluster(command, workers)


def rows(command: Command) -> Iterator[list[object]]:
    # The local cores come first, since a cluster changes this process's environment.
    ways = {
        "Local cores": on_cores,
        "Dask workers": on_cluster,
        f"Dask workers, without `{_TRIM}`": on_untrimmed_cluster,
    }
    answers = set()
    for name, way in ways.items():
        turns = [(way(command, 1), way(command, 2)) for _ in range(ROUNDS)]
        answers |= {run.output for turn in turns for run in turn}
        if len(answers) > 1:
            raise RuntimeError("the answers differ")
        one, two = medians(turns)
        yield [name, one, two, f"{one.seconds / two.seconds:.2f}"]


def main() -> None:
    with workspace("tasks") as folder:
        corpus, box, model = folder / "tasks/spamassassin", folder / "mbox", folder / "model"
        write_mailbox(corpus, box)
        measure([CLASSIFIER, "train", corpus / "train", "-m", model], repeat=1)
        header = [f"{box.stat().st_size / 1e6:.0f} MB of mail", "One", "Two", "Times as fast"]
        print_table(header, rows([CLASSIFIER, "classify", box, "-m", model]))


if __name__ == "__main__":
    main()
