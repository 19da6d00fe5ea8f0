"""When two copies are the same mail."""

import hashlib

from classifier.readers import delivery, mime


def identity(mail: mime.Part) -> bytes:
    """A hash of Message-ID, From, Date, Subject and body, for a mail from `delivery.original`.

    It ignores line ends, trailing blanks, the `>` of mbox quoting, subject tags and other headers.
    Stores hold these hashes, so a change here is a change of the store's format.
    """
    named = [b"".join(mail.get(name).split()) for name in (b"message-id", b"from", b"date")]
    digest = hashlib.sha256(b"\n".join([*named, delivery.subject(mail).encode(), b""]))
    stray = [value for name, value in mail.fields if not name] if b"" in mail.values else []
    for text in filter(None, [b"\n".join(stray).strip(), mail.body.rstrip()]):
        digest.update(b"\n" + text.translate(None, b"\r>"))
    return digest.digest()
