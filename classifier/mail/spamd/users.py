"""Where each user's store is. A user's name comes from the client, and is never trusted."""

import os
import re
from pathlib import Path

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.files import PathLike

# The longest name that a file may have on common file systems.
_MAX_NAME_BYTES = 255
_PLACEHOLDER = re.compile("%.?")


class StorePattern:
    """A path with `%u` for the user's name, or with `%l` and `%d` for its local part and domain.

    Raises IllegalArgumentException unless it keeps every user apart, and out of `shared`.
    """

    def __init__(self, pattern: PathLike, shared: Path) -> None:
        self._pattern = os.path.expanduser(pattern)
        self._shared = _real(shared)
        used = set(_PLACEHOLDER.findall(self._pattern))
        if unknown := used - {"%u", "%l", "%d"}:
            raise self._refusal(f"{min(unknown)} stands for nothing", "use only %u, %l and %d")
        if "%u" not in used and used != {"%l", "%d"}:
            raise self._refusal("users would share a store", "put %u, or both %l and %d,")
        folder = _real(Path(self._pattern.partition("%")[0] + "%").parent)
        if folder.is_relative_to(self._shared):
            raise self._refusal("this is inside the shared store", "name a folder beside it")

    def directory(self, user: bytes) -> Path | None:
        """The user's store, which need not exist. None if the name cannot be a folder's."""
        try:
            name = user.lower().decode()  # Mail systems ignore the case of ASCII letters.
        except UnicodeDecodeError:
            return None
        local_part, _, domain = name.rpartition("@")
        parts = {"%u": name, "%l": local_part, "%d": domain}
        if not all(_is_plain(parts[each]) for each in _PLACEHOLDER.findall(self._pattern)):
            return None
        directory = Path(_PLACEHOLDER.sub(lambda found: parts[found[0]], self._pattern))
        # With stores side by side, a user could be named like the shared one.
        real = _real(directory)
        overlaps = real.is_relative_to(self._shared) or self._shared.is_relative_to(real)
        return None if overlaps else directory

    def _refusal(self, problem: str, cure: str) -> IllegalArgumentException:
        advice = Advice(f"{self._pattern}: {problem}", cure + " in {}", Setting("user_stores"))
        return IllegalArgumentException(advice)


def _real(path: Path) -> Path:
    """Unlike `resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def _is_plain(name: str) -> bool:
    """Whether it names an entry of one folder, and no hidden one such as `..`."""
    return (
        0 < len(name.encode()) <= _MAX_NAME_BYTES
        and name.isprintable()
        and not name.startswith(".")
        and not {"/", "\\"} & set(name)
    )
