"""What each of a server's folders is for. Its marks (RFC 6154) come before its name."""

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.mail.imap.connection import Connection
from classifier.readers.mailboxes import roles
from classifier.readers.mailboxes.account import Folder
from classifier.readers.mailboxes.roles import Role

INBOX = "INBOX"
_MARKS = {
    "\\junk": Role.JUNK,
    "\\trash": Role.TRASH,
    "\\sent": Role.SENT,
    "\\drafts": Role.DRAFTS,
    "\\all": Role.VIEW,
    "\\flagged": Role.VIEW,
    "\\important": Role.VIEW,
    "\\archive": Role.HAM,
}
_HOLDS_NO_MAIL = {"\\noselect", "\\nonexistent"}
# Folders in one message: as many as can be read on a few lines.
_MAX_LISTED = 30


def survey(connection: Connection, junk: str | None) -> tuple[list[Folder], str]:
    """The account's folders, and the name of the one that spam is moved to.

    Raises IllegalArgumentException if `junk` cannot be that one, or is None and none is Junk.
    """
    listed, shared = connection.folders(), connection.shared_prefixes()
    marked = {
        name: role for name, _, marks in listed for mark, role in _MARKS.items() if mark in marks
    }
    found = {INBOX: Role.INBOX}
    for name, separator, marks in listed:
        if name.upper() == INBOX or marks & _HOLDS_NO_MAIL:
            continue
        is_shared = name.startswith(shared) and not name.upper().startswith(INBOX + separator)
        found[name] = (
            Role.SHARED if is_shared else marked.get(name) or _role(name, separator, marked)
        )
    target = _junk_folder(found, marked, junk)
    found[target] = Role.JUNK
    return [Folder(name, role) for name, role in found.items()], target


def _role(name: str, separator: str, marked: dict[str, Role]) -> Role:
    """The role by name, where a marked folder above it goes by the name of its mark."""
    names = name.split(separator) if separator else [name]
    paths = (separator.join(names[:depth]) for depth in range(1, len(names) + 1))
    role = roles.of_path([marked.get(path, own) for path, own in zip(paths, names, strict=True)])
    return Role.HAM if role is Role.INBOX else role  # Only INBOX itself gets new mail.


def _junk_folder(found: dict[str, Role], marked: dict[str, Role], named: str | None) -> str:
    if named is None:
        fitting = [name for name, role in found.items() if role is Role.JUNK]
        problem = "the account has no Junk folder"
    else:
        # Providers empty Trash soon, and Gmail deletes what is moved there from every folder.
        usable = [n for n, role in found.items() if role.label or role is Role.UNCLEAR]
        fitting = [name for name in usable if name.casefold() == named.casefold() != "inbox"]
        problem = f"{named} is not a folder that spam can be moved to"
    if not fitting:
        cure = "make one in your mail program, or name one with {}. The folders are: {}"
        listed = ", ".join(list(found)[:_MAX_LISTED])
        raise IllegalArgumentException(Advice(problem, cure, Setting("junk"), listed))
    return min(fitting, key=lambda name: (name != named, name not in marked, len(name), name))
