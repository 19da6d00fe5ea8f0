"""Print the tables of the parts that are named, or of all. Each takes a few minutes at most."""

import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import workspace
from benchmarks.peers import accuracy, speed, topics
from benchmarks.peers.tasks import HOSTED, NAMES

PARTS: dict[str, Callable[[Path], None]] = {
    "accuracy": lambda folder: accuracy.report(folder / "tasks", NAMES),
    "hosted": lambda folder: accuracy.report(folder / "tasks", [HOSTED]),
    "topics": topics.report,
    "speed": lambda folder: speed.report(folder / "tasks"),
    "scale": lambda folder: speed.report_at_scale(folder / "tasks"),
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(f"usage: python -m benchmarks.peers [{' | '.join(PARTS)}]...")
    with workspace("tasks", "topics") as folder:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](folder)
