"""Finding a user's file, or one that we ship."""

import errno
import os
from pathlib import Path

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).parents[1]
# A wheel holds data/ and trees/ inside the package; a checkout holds them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "trees").is_dir() else _PACKAGE.parent


def find(path: PathLike) -> Path:
    """The working directory's file, else the shipped one, looking under `data/` too.

    Raises FileNotFoundError if there is neither.
    """
    given = Path(os.path.expanduser(path))
    names = [given, "data" / given]
    shipped = [_SHIPPED / name for name in names if name.parts[:1] in (("data",), ("trees",))]
    for candidate in names + shipped if os.fspath(path) else []:
        if candidate.exists():
            return candidate
    raise FileNotFoundError(errno.ENOENT, "no such file or folder; check the path", os.fspath(path))
