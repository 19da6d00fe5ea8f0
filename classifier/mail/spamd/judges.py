"""The judges of a server: one for the shared store, and those of the users who had mail lately."""

from collections import OrderedDict
from pathlib import Path
from typing import NamedTuple, Self

from classifier.files import PathLike
from classifier.mail.judge import Judge
from classifier.mail.spamd.users import StorePattern
from classifier.mail.store.directory import StoreDirectory

# Each holds 3 open files. Beside the clients', that stays under the usual limit of 1,024.
MAX_OPEN_STORES = 128
# For the users' models in all of a server's processes together: room for about thirty.
MAX_MODEL_BYTES = 100_000_000


class OpenStore(NamedTuple):
    directory: Path
    judge: Judge


class Judges:
    """Picks the store for a user. With no `user_stores` pattern, all users have the shared one.

    Use it in a `with` block, from one thread. The judges that it gives may go to any thread.
    Raises IllegalArgumentException on a pattern that `StorePattern` refuses.
    """

    def __init__(self, shared: PathLike | None = None, user_stores: PathLike | None = None) -> None:
        directory = StoreDirectory(shared).path
        self._pattern = None if user_stores is None else StorePattern(user_stores, directory)
        self.shared = OpenStore(directory, Judge(directory))
        #: What the open stores may hold in memory.
        self.max_bytes = MAX_MODEL_BYTES
        #: By user's name, the least recently used first.
        self._open: OrderedDict[bytes, OpenStore] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for store in (*self._open.values(), self.shared):
            store.judge.close()

    def directory(self, user: bytes) -> Path | None:
        """The store that this user teaches. None if there can be none by that name."""
        return self._pattern.directory(user) if self._pattern else self.shared.directory

    def for_user(self, user: bytes) -> OpenStore:
        """The user's own store, or the shared one if they have none. Nothing is created."""
        if user not in self._open:
            directory = self._pattern.directory(user) if self._pattern else None
            if directory is None or _is_missing(directory):
                return self.shared
            self._open[user] = OpenStore(directory, Judge(directory, shared=self.shared.judge))
        self._open.move_to_end(user)
        self._close_oldest()
        return self._open[user]

    def _close_oldest(self) -> None:
        """Close stores until the rest are within the bounds. The newest always stays."""
        held = sum(store.judge.nbytes for store in self._open.values())
        while len(self._open) > (1 if held > self.max_bytes else MAX_OPEN_STORES):
            _, oldest = self._open.popitem(last=False)
            held -= oldest.judge.nbytes
            oldest.judge.close()


def _is_missing(directory: Path) -> bool:
    """A store that we may not look into is not missing: its judge will say what is wrong."""
    try:
        directory.stat()
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False
