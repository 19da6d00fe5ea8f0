"""The inbox filter: a store of learned mail, verdicts, and a server that speaks spamd.

`Inbox` learns, `Judge` gives verdicts, and `stamp` writes one into a mail.
"""

from classifier.mail.headers import stamp
from classifier.mail.inbox import Inbox, load_model
from classifier.mail.judge import Judge
from classifier.mail.verdict import Verdict

__all__ = ["Inbox", "Judge", "Verdict", "load_model", "stamp"]
