"""Google Takeout: one mbox for a whole account, with Gmail's labels in a header."""

from functools import lru_cache

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.labels import find_spam, same
from classifier.readers.mailboxes import roles
from classifier.readers.mailboxes.marks import Marks
from classifier.readers.mailboxes.roles import Role
from classifier.readers.record import Options

# Why a mail with such a label is left out, as a note says it.
_NOT_RECEIVED = {
    Role.SENT: "sent",
    Role.DRAFTS: "drafts",
    Role.CHATS: "chats",
    Role.TRASH: "in the trash",
}
# Labels in one message: enough to spot the one that means spam, on a line that can still be read.
_MAX_LISTED = 60

_role_of = lru_cache(maxsize=1024)(roles.of_name)


class Labels:
    """Turns the Gmail labels of one mbox into roles, and into ham and spam."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._seen: dict[str, None] = {}
        self._is_takeout = self._has_spam = False

    def role(self, names: list[str]) -> Role:
        """The folder that a mail with these labels would lie in."""
        self._is_takeout = True
        if len(self._seen) < _MAX_LISTED:
            self._seen |= dict.fromkeys(names)
        named = self._options.spam_label
        found = [Role.JUNK if named and same(name, named) else _role_of(name) for name in names]
        # Gmail takes spam out of the inbox, so a "Bulk" beside "Inbox" is the user's own label.
        is_spam = Role.JUNK in found and (bool(named) or Role.INBOX not in found)
        self._has_spam |= is_spam
        received = Role.JUNK if is_spam else Role.HAM
        return next((role for role in _NOT_RECEIVED if role in found), received)

    def judge(self, marks: Marks) -> tuple[str | None, str | None]:
        """The mail's label if it has one, and the reason to leave it out if there is one."""
        names = marks.gmail_labels()
        if names is None and not self._is_takeout:
            return None, None
        role = self.role(names or [])
        label, given = role.label or "ham", self._options.given
        if not self._options.labelled:
            return label, None
        if role is Role.JUNK and given and not find_spam([given]):
            return label, "labelled spam"
        if (
            role is Role.HAM
            and given
            and find_spam([given])
            and any(map(_is_familiar, names or []))
        ):
            return label, "not labelled spam"
        return label, _NOT_RECEIVED.get(role)

    def check(self, name: str) -> None:
        """Raise IllegalArgumentException if labels were needed, and spam may have passed as ham."""
        options = self._options
        if not options.labelled or not self._is_takeout or self._has_spam:
            return
        # With a flag, the danger is only that spam under a name we do not know is taken for ham.
        foreign = self._seen and not any(map(_is_familiar, self._seen))
        if options.given is None or (
            foreign and not options.spam_label and not find_spam([options.given])
        ):
            raise IllegalArgumentException(
                Advice(
                    f"{name}: which Gmail label means spam?",
                    "Name it with {}; if there is no spam here, give {} as well. "
                    "The labels are: {}",
                    Setting("spam_label"),
                    Setting("given", "ham"),
                    ", ".join(sorted(self._seen)),
                )
            )


def _is_familiar(label: str) -> bool:
    """Whether the label is Gmail's own, in a language whose word for spam we know."""
    return _role_of(label) is Role.INBOX or label.casefold() in ("archived", "opened", "unread")
