"""When two copies are the same mail."""

import hashlib
import re

from classifier.readers import delivery, mime

_QUOTED = re.compile(rb"\n>++(?=From )")


def identity(mail: mime.Part) -> bytes:
    """A hash of Message-ID, From, Date, Subject and body, for a mail from `delivery.original`.

    It ignores line ends, blank lines at the end, mbox quoting, subject tags and other headers.
    Stores hold these hashes, so a change here is a change of the store's format.
    """
    named = [b"".join(mail.get(name).split()) for name in (b"message-id", b"from", b"date")]
    digest = hashlib.sha256(b"\n".join([*named, delivery.subject(mail).encode(), b""]))
    stray = [value for name, value in mail.fields if not name] if b"" in mail.values else []
    for text in filter(None, [b"\n".join(stray).strip(), mail.body.rstrip()]):
        # A carriage return that stood alone is part of a line end after a trip through Sieve.
        text = b"\n" + text.replace(b"\r", b"")
        digest.update(_QUOTED.sub(b"\n", text) if b">From " in text else text)
    return digest.digest()
