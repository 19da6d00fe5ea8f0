"""Finding a user's file, or one that we ship."""

import errno
import os
from pathlib import Path

PathLike = str | os.PathLike[str]

#: Before a path, this names a file that we ship: `sample:trees/simple.txt`.
SAMPLE = "sample:"

_PACKAGE = Path(__file__).parents[1]
# A wheel holds data/ and trees/ inside the package; a checkout holds them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "trees").is_dir() else _PACKAGE.parent


def find(path: PathLike) -> Path:
    """The user's own file or folder, or after `sample:` the shipped one.

    Raises FileNotFoundError if it is not there. Neither ever stands in for the other.
    """
    name = os.fspath(path)
    own = Path(os.path.expanduser(name))
    if name and not is_sample(name) and own.exists():
        return own
    shipped = _shipped(name.removeprefix(SAMPLE))
    if shipped and is_sample(name):
        return _SHIPPED / shipped
    cure = f"for the one that we ship, name {SAMPLE}{shipped}" if shipped else "check the path"
    raise FileNotFoundError(errno.ENOENT, f"no such file or folder; {cure}", name)


def is_sample(path: PathLike) -> bool:
    """Whether the path asks for a shipped file."""
    return os.fspath(path).startswith(SAMPLE)


def _shipped(name: str) -> str | None:
    """The shipped file's path, which starts with data/ or trees/, if there is such a file."""
    path = Path(name)
    if not path.parts or path.anchor or ".." in path.parts:
        return None
    path = path if path.parts[0] in ("data", "trees") else "data" / path
    return path.as_posix() if (_SHIPPED / path).exists() else None
