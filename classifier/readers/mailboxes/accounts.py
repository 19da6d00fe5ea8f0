"""Finding a whole account on disk: a tree of mailboxes, or a Google Takeout file."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from pathlib import Path

from classifier.files import PathLike
from classifier.labels import same
from classifier.readers.mailboxes import apple, maildir, mbox, roles, takeout, tree
from classifier.readers.mailboxes.account import Account, Entry, Folder, Mailbox
from classifier.readers.mailboxes.marks import Marks
from classifier.readers.mailboxes.roles import Role
from classifier.readers.record import Options

_TAKEOUT_FOLDERS = {
    Role.HAM: "Received",
    Role.JUNK: "Spam",
    Role.SENT: "Sent",
    Role.DRAFTS: "Drafts",
    Role.CHATS: "Chats",
    Role.TRASH: "Trash",
}


def find(
    path: PathLike, note: Callable[[str], None] = lambda _: None, spam_label: str | None = None
) -> Account | None:
    """The account at the path, or None if what is there does not say which folder is which.

    `spam_label` names a folder or Gmail label that holds spam. `note` hears what is left out.
    """
    root = Path(path).resolve()
    if root.is_file():
        return _find_takeout(root, Options(note=note, spam_label=spam_label))
    if not root.is_dir():
        return None
    strays: list[Path] = []
    found = list(tree.walk(root, note, strays.append))
    has_inbox = any(roles.of_path(each.names) is Role.INBOX for each in found)
    if not (found and (has_inbox or maildir.recognises(root) or tree.is_a_programs(root))):
        return None
    if strays:
        note(f"{path}: left out {len(strays)} mails that are in no mailbox, such as {strays[0]}")
    mailboxes: dict[Folder, Mailbox] = {}
    for names, place, mailbox in found:
        name = "/".join(names)
        is_named = spam_label and (same(spam_label, name) or same(spam_label, names[-1]))
        while any(name == other.name for other in mailboxes):  # As "Work" and "Work.mbox" are.
            name += "+"
        role = Role.JUNK if is_named else roles.of_path(names)
        if role is Role.VIEW and isinstance(mailbox, apple.AppleMailbox):
            role = Role.HAM  # Mail may keep Gmail's ham only in All Mail, which has no spam.
        mailboxes[Folder(name, role, str(place))] = mailbox
    return LocalAccount(str(root), mailboxes)


def one_folder(
    path: PathLike, label: str, note: Callable[[str], None] = lambda _: None
) -> Account | None:
    """The mailbox at the path, as an account whose only folder holds "ham" or "spam".

    A Junk or Trash folder that is given as ham makes an account with no folder, and a note.
    None if the path is anything but one Maildir, plain mbox or Apple mailbox.
    """
    place = Path(path).resolve()
    mailbox, below = tree.open_mailbox(place, note)
    if mailbox is None or (place.is_file() and _find_takeout(place, Options())):
        return None
    if label == "ham" and not tree.may_be_ham(Path(path), note):
        return LocalAccount(str(place), {})
    if names := ", ".join(each.name for each in below):
        note(f"{path}: left out the subfolders {names}; name each to read it")
    is_inbox = roles.of_path(tree.names_of_root(place, bool(below))) is Role.INBOX
    role = Role.JUNK if label == "spam" else Role.INBOX if is_inbox else Role.HAM
    folder = Folder(str(path), role, str(place))
    return LocalAccount(str(place), {folder: mailbox})


class LocalAccount:
    """An `Account` whose folders are mailboxes on disk, of any kinds."""

    def __init__(self, name: str, mailboxes: dict[Folder, Mailbox]) -> None:
        self.name, self._mailboxes = name, mailboxes

    def folders(self) -> list[Folder]:
        return list(self._mailboxes)

    def version(self, folder: Folder) -> str | None:
        return self._mailboxes[folder].version()

    def entries(self, folder: Folder) -> list[Entry]:
        return self._mailboxes[folder].entries()

    def fetch(self, folder: Folder, keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
        return self._mailboxes[folder].fetch(keys)

    def source(self, folder: Folder, key: str) -> str:
        return self._mailboxes[folder].source(key)


class _TakeoutAccount(LocalAccount):
    """One mbox, which Gmail's labels part into folders."""

    def __init__(self, path: Path, options: Options) -> None:
        self._mbox, self._options = mbox.Mbox(path), options
        folders = (Folder(name, role) for role, name in _TAKEOUT_FOLDERS.items())
        super().__init__(str(path), dict.fromkeys(folders, self._mbox))

    def entries(self, folder: Folder) -> list[Entry]:
        return [entry for role, entry in self._listing.values() if role is folder.role]

    @cached_property
    def _listing(self) -> dict[str, tuple[Role, Entry]]:
        labels = takeout.Labels(self._options)
        listing = {
            key: (labels.role(marks.gmail_labels() or []), marks.entry(key))
            for key, marks in self._mbox.scan()
        }
        labels.check(self.name)
        return listing


def _find_takeout(path: Path, options: Options) -> Account | None:
    head = tree.head_of(path)
    is_takeout = mbox.recognises(head) and Marks(head).gmail_labels() is not None
    return _TakeoutAccount(path, options) if is_takeout else None
