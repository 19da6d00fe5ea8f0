"""Files that only the store's owner can read, whoever writes them."""

import os
import sys
from pathlib import Path
from typing import BinaryIO


def create(path: Path) -> BinaryIO:
    """Open a new file with mode 0600. One that root makes belongs to its directory's owner.

    Raises FileExistsError if the name is taken, also by a link.
    """
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    if sys.platform != "win32" and os.geteuid() == 0:
        directory = path.parent.stat()
        os.fchown(file.fileno(), directory.st_uid, directory.st_gid)
    return file
