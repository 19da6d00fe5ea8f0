"""A whole copy of a store that is in use, as a tar archive of its files."""

import tarfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.mail.store import database
from classifier.mail.store.directory import StoreDirectory

# The SQLite files beside `mail.db` that belong to the store.
_OTHER_DATABASES = ("imap.db",)


def write(directory: StoreDirectory, target: Path) -> None:
    """Write the archive whole or not at all, for its owner's eyes only.

    Raises IllegalArgumentException if there is no store, or the target is not ours to replace.
    """
    if not directory.database.exists():
        raise IllegalArgumentException(f"{directory.path}: there is no store here to back up")
    _check_target(directory, target)
    databases = [directory.database, *(directory.path / name for name in _OTHER_DATABASES)]
    # The copies wait beside the archive, where there is room. A pipe has no such place.
    beside = target.parent if target.is_file() or not target.exists() else None
    with (
        files.replacing(target, 0o600) as stream,
        TemporaryDirectory(prefix=".backup", dir=beside) as waiting,
        tarfile.open(fileobj=stream, mode="w|") as archive,
    ):
        # The model comes first, so that it knows of no change that the database lacks.
        with suppress(FileNotFoundError):
            Path(waiting, directory.model.name).write_bytes(directory.model.read_bytes())
        for path in filter(Path.exists, databases):
            database.copy(path, Path(waiting, path.name))
        owner = directory.database.stat()
        for path in sorted(Path(waiting).iterdir()):
            member = archive.gettarinfo(path, path.name)
            member.mode, member.uid, member.gid = 0o600, owner.st_uid, owner.st_gid
            member.uname = member.gname = ""
            with path.open("rb") as file:
                archive.addfile(member, file)


def _check_target(directory: StoreDirectory, target: Path) -> None:
    if target.resolve().parent == directory.path.resolve():
        raise IllegalArgumentException(f"{target}: this is inside the store; write it elsewhere")
    if target.is_dir():
        raise IllegalArgumentException(f"{target}: this is a directory; name a file")
    if target.is_file() and target.stat().st_size and not _is_backup(target, directory):
        raise IllegalArgumentException(f"{target}: this file is no backup; write to another")


def _is_backup(path: Path, directory: StoreDirectory) -> bool:
    ours = {directory.database.name, directory.model.name, *_OTHER_DATABASES}
    with suppress(tarfile.TarError), tarfile.open(path, "r:") as archive:
        return bool(archive.getnames()) and ours.issuperset(archive.getnames())
    return False
