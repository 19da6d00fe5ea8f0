"""Filtering a hosted mailbox over IMAP. It needs the `imap` extra.

`HostedMailbox` is the way in. `account.py` shows the server's folders to the store, `ledger.py`
remembers what became of each mail, and `moving.py` is the only code that changes the server.
"""

from classifier import extras

extras.require("imap", "filtering over IMAP")

from classifier.mail.imap.mailbox import HostedMailbox  # noqa: E402
from classifier.mail.imap.settings import Settings  # noqa: E402
from classifier.mail.imap.sweeping import Move, Sweep  # noqa: E402

__all__ = ["HostedMailbox", "Move", "Settings", "Sweep"]
