"""Print the tables of docs/accuracy.md. Name `accuracy` or `speed` to get only those."""

import sys

from benchmarks.measure import workspace
from benchmarks.peers import accuracy, speed

REPORTS = {"accuracy": accuracy.report, "speed": speed.report}

if __name__ == "__main__":
    with workspace("tasks") as folder:
        for name in sys.argv[1:] or REPORTS:
            REPORTS[name](folder / "tasks")
