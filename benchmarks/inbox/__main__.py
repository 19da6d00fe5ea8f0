"""The inbox filter's tables.

`python -m benchmarks.inbox [folders] [other_folders] [habits] [limits] [scale]`
"""

import sys

from benchmarks.inbox.folders import folders, other_folders
from benchmarks.inbox.habits import habits
from benchmarks.inbox.speed import limits, scale
from benchmarks.measure import workspace

PARTS = {part.__name__: part for part in (folders, other_folders, habits, limits, scale)}

if __name__ == "__main__":
    with workspace("tasks") as work:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](work)
