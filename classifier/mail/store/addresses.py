"""Who a mail is from and who it went to, as far as its header can be believed."""

import re
from typing import NamedTuple

from classifier.readers.parsing import mime

#: In characters. The domain name system has no longer names.
MAX_DOMAIN = 253
# The fields that name everyone to whom a mail was sent.
_ADDRESSED = (b"to", b"cc", b"bcc")
# The fields that name the owner of the mailbox to which a mail was delivered.
_RECIPIENT = (b"to", b"delivered-to", b"x-original-to", b"envelope-to")
# In bytes, for the fields of one name together: room for a thousand addresses.
_MAX_FIELD_BYTES = 50_000
_DMARC_FAILURE = re.compile(rb"\bdmarc\s*=\s*fail", re.I)


class Sender(NamedTuple):
    """What a received mail says about its sender."""

    #: The addresses in From. Honest mail has exactly one.
    addresses: list[str]
    #: Whether it claims to be from its own recipient or from several people, or failed DMARC.
    is_suspect: bool


def sender(*layers: mime.Part) -> Sender:
    """The sender of a mail, given as it arrived and then as it is inside any wrapping."""
    addresses = _addresses(layers[-1], b"from")
    recipients = {each for mail in layers for each in _addresses(mail, *_RECIPIENT)}
    # Only the topmost of these fields is the receiving server's. `values` holds that one.
    results = [mail.values.get(b"authentication-results", b"") for mail in layers]
    is_suspect = (
        len(addresses) != 1
        or addresses != _addresses(layers[0], b"from")  # DMARC checks only the outer one.
        or addresses[0] in recipients
        or any(map(_DMARC_FAILURE.search, results))
    )
    return Sender(addresses, is_suspect)


def of_sent(mail: mime.Part) -> list[tuple[str, bool]]:
    """Each address in a mail that the user sent, and whether it is the user's own."""
    own = [(address, True) for address in _addresses(mail, b"from")]
    return own + [(address, False) for address in _addresses(mail, *_ADDRESSED)]


def canonical(who: str) -> str:
    """An address or a domain in lower case, with the domain as DNS spells it, in Punycode."""
    local_part, at, domain = who.rpartition("@")
    if len(domain) <= MAX_DOMAIN:  # Punycode takes quadratic time.
        domain = ".".join(map(_ascii, domain.split(".")))
    return (local_part + at + domain).lower()


def _ascii(label: str) -> str:
    """Unlike the `idna` codec, this never turns a look-alike letter into the one it imitates."""
    return label if label.isascii() else "xn--" + label.lower().encode("punycode").decode()


def _addresses(mail: mime.Part, *names: bytes) -> list[str]:
    from email.utils import getaddresses

    values = [value for name, value in mail.fields if name.lower() in names]
    text = b",".join(values)[:_MAX_FIELD_BYTES].decode(errors="replace").replace("\n", "")
    try:
        pairs = getaddresses([text])
    except RecursionError:  # Thousands of nested comments.
        return []
    return [canonical(address) for _, address in pairs if "@" in address]
