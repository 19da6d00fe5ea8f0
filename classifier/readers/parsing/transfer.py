"""Transfer encodings, base64 and quoted-printable, however damaged. Nothing here raises."""

import binascii
import re

_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_ALPHABET + b"="))
_BASE64_LINE = re.compile(rb"[A-Za-z0-9+/]{20}|^\s*+[A-Za-z0-9+/=]*+\s*+$")


def decode(body: bytes, encoding: bytes) -> bytes:
    """The body with its Content-Transfer-Encoding undone."""
    encoding = encoding.lower()
    if b"quoted" in encoding:
        return binascii.a2b_qp(body)
    if b"base64" not in encoding:
        return body
    if not body.translate(None, _ALPHABET + b"=\n"):
        return from_base64(body)
    # A list's footer, or text that was never encoded, stays as it is.
    encoded: list[bytes] = []
    plain: list[bytes] = []
    for line in body.split(b"\n"):
        (encoded if _BASE64_LINE.search(line) else plain).append(line)
    return b"\n".join([from_base64(b"".join(encoded)), *plain])


def from_base64(data: bytes) -> bytes:
    """The bytes, whatever padding is missing or stray characters stand between."""
    runs = data.translate(None, _NOT_BASE64).split(b"=")
    whole = (run[:-1] if len(run) % 4 == 1 else run for run in runs if run)
    return b"".join(binascii.a2b_base64(run + b"=" * (-len(run) % 4)) for run in whole)
