"""What every benchmark needs: the corpora, a whole process's time and memory, and a table."""

import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen

ROOT = Path(__file__).parent.parent
CORPORA = ROOT.parent / "shared" / "corpora"
CLASSIFIER = str(Path(sysconfig.get_path("scripts")) / "classifier")

Command = Sequence[str | Path]

# A child starts with its parent's peak memory, so a small fresh parent does the measuring.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, usage.ru_maxrss / 1024, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@frozen
class Run:
    """A command's median wall time, the peak memory of its largest process, and its output."""

    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        time = f"{self.seconds * 1000:.1f} ms" if self.seconds < 0.1 else f"{self.seconds:.2f} s"
        return f"{time}, {self.megabytes:.0f} MB"


def measure(
    command: Command, stdin: bytes = b"", repeat: int = 3, statuses: Sequence[int] = (0,)
) -> Run:
    """Run a command `repeat` times. Raises RuntimeError unless it exits with one of `statuses`."""
    # An installed package has its bytecode cached and its output buffered.
    unusual = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
    environment = {key: value for key, value in os.environ.items() if key not in unusual}
    readings = []
    with tempfile.NamedTemporaryFile("r") as report:
        for _ in range(repeat):
            timed = [sys.executable, "-S", "-c", _STOPWATCH, report.name, *map(str, command)]
            done = subprocess.run(timed, input=stdin, capture_output=True, env=environment)
            if done.returncode not in statuses:
                raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')}")
            readings.append([float(each) for each in Path(report.name).read_text().split()])
    seconds, megabytes = zip(*readings, strict=True)
    return Run(statistics.median(seconds), max(megabytes), done.stdout.decode(errors="replace"))


@contextmanager
def workspace(*archives: str) -> Iterator[Path]:
    """A temporary folder with the named corpora unpacked in it, such as "tasks"."""
    with tempfile.TemporaryDirectory() as folder:
        for name in archives:
            subprocess.run(["tar", "-xf", CORPORA / f"{name}.tar.xz", "-C", folder], check=True)
        yield Path(folder)


def hosted_corpus(tasks: Path) -> Path:
    """The SpamAssassin corpus as a hosted mailbox would deliver it today, made on first use."""
    if not (tasks / "hosted").exists():
        reroute = [sys.executable, str(CORPORA.parent / "tools/reroute.py")]
        subprocess.run([*reroute, tasks / "spamassassin", tasks / "hosted"], check=True)
    return tasks / "hosted"


def medians(turns: list[tuple[Run, Run]]) -> list[Run]:
    """The median run of each of two contenders that took turns."""
    sides = zip(*turns, strict=True)
    return [sorted(runs, key=lambda run: run.seconds)[len(turns) // 2] for runs in sides]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "| --- " * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
