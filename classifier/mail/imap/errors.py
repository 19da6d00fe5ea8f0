"""What can go wrong with a server. Trouble that may pass is an OSError, and nothing else is."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from imaplib import IMAP4

from classifier.printable import excerpt

# Characters of a server's own words in one of our messages.
_MAX_QUOTED = 200
# What IMAPClient lets out on an answer that it cannot parse.
_UNREADABLE = (ValueError, LookupError, TypeError)
# How imaplib shows some of the server's answers.
_BYTES = re.compile(r"""^b(['"])(.*)\1$""")


class ServerError(OSError):
    """The server cannot be reached, or the connection is lost."""


class RefusedError(ServerError):
    """The server has answered with NO, BAD or nonsense. The connection still works."""


class PasswordError(PermissionError):
    """There is no password that the server takes. Trying again could lock the account."""

    def __init__(self, message: str) -> None:
        super().__init__(errno.EACCES, message)


@contextmanager
def translated(host: str, secret: str = "") -> Iterator[None]:
    """Turn what imaplib and sockets raise into a `ServerError` that does not show the secret."""
    try:
        yield
    except ServerError:
        raise
    except (IMAP4.error, OSError, *_UNREADABLE) as error:
        # IMAPClient reports even a lost connection as a failed login, with the cause attached.
        is_lost = any(isinstance(each, IMAP4.abort) for each in (error, error.__context__))
        kind = ServerError if is_lost or isinstance(error, OSError) else RefusedError
        text = getattr(error, "strerror", None) or str(error) or "no answer"
        text = _BYTES.sub(r"\2", text)
        for spelling in (secret, repr(secret.encode())[2:-1]) if secret else ():
            text = text.replace(spelling, "***")
        raise kind(f"{host}: {excerpt(text, _MAX_QUOTED)}") from None
