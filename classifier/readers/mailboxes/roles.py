"""What a folder is for, going by its name. One rule serves every kind of mailbox."""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum

from classifier.readers.mailboxes import folder_names


class Role(StrEnum):
    """What a folder holds."""

    INBOX = "inbox"
    #: An archive, or a folder that the user made.
    HAM = "ham"
    JUNK = "junk"
    SENT = "sent"
    TRASH = "trash"
    DRAFTS = "drafts"
    CHATS = "chats"
    #: Other people's mail.
    SHARED = "shared"
    #: Mail that lies in other folders too, as in Gmail's All Mail.
    VIEW = "view"
    #: It may hold spam or ham, as one named "Spam reports" may.
    UNCLEAR = "unclear"

    @property
    def label(self) -> str | None:
        """What the folder's mail is learned as, or None if it is not learned."""
        return {Role.INBOX: "ham", Role.HAM: "ham", Role.JUNK: "spam"}.get(self)


def _words(name: str) -> list[str]:
    """The name's words, without case, accents or digits: `Junk-1` and `Spam 2024` are Junk."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W\d_]+", "".join(c for c in letters if not unicodedata.combining(c)))


_ROLES = {
    "".join(_words(name)): role
    for role in Role
    for name in getattr(folder_names, role.name, "").split(",")
    if name
}
_SPAM_WORDS = {"spam", "spams", "junk", "quarantine", "phishing"}
_DENIALS = {"not", "no", "non", "kein", "ham"}
# IMAP's modified UTF-7 (RFC 3501), in which Dovecot and mbsync also name directories.
_ENCODED_RUN = re.compile(r"&([A-Za-z0-9+,]*)-")


def of_name(name: str) -> Role | None:
    """The role of a folder or Gmail label with just this name, if it is a special one."""
    return _ROLES.get("".join(_words(name)))


def of_path(names: Sequence[str]) -> Role:
    """The role of a folder, given the names of the folders above it and then its own."""
    role = Role.HAM
    for depth, name in enumerate(names, 1):
        own, words = of_name(name), set(_words(name))
        if role in (Role.TRASH, Role.SHARED):
            break
        if own is Role.SHARED and depth == len(names):
            own = None  # With no folders below it, it is one of the user's own.
        if own:
            role = own
        elif words & _SPAM_WORDS:
            role = Role.HAM if words & _DENIALS else Role.UNCLEAR
        elif role is Role.INBOX:
            role = Role.HAM
        elif role is Role.JUNK and words:
            role = Role.UNCLEAR
    return role


def of_imap_name(name: str) -> Role:
    """`of_path` for a whole name, such as `INBOX.Spam`, whichever separator it has."""
    return of_path(name.split("/" if "/" in name else "."))


def decode_name(name: str) -> str:
    """A folder's name as its owner sees it: `Entw&APw-rfe` is `Entwürfe`."""

    def decode(run: re.Match[str]) -> str:
        return f"+{run[1].replace(',', '/')}-".encode().decode("utf-7") if run[1] else "&"

    try:
        return _ENCODED_RUN.sub(decode, name)
    except UnicodeDecodeError:  # It only looked encoded, as "R&D-2024" does.
        return name
