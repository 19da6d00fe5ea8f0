"""Transfer encodings, such as base64 and quoted-printable, however damaged. Nothing here raises."""

import binascii
import re

_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_ALPHABET + b"="))
_BASE64_LINE = re.compile(rb"[A-Za-z0-9+/]{20}|^\s*+[A-Za-z0-9+/=]*+\s*+$")
# binascii keeps a soft line break that has blanks after it, and drops the whole line after `=\r`.
_ODD_SOFT_BREAK = re.compile(rb"=(?:[ \t\r]++\n|\r)")
_UUENCODED_LINE = re.compile(rb"^[!-M][ -`]{2,60}+$", re.M)
_NO_TEXT = re.compile("[\0-\x08\x0e-\x1a\ufffd]")
# Fewer random bytes may be text by chance.
_MIN_TEXT_BYTES = 16


def decode(body: bytes, encoding: bytes) -> bytes:
    """The body with its Content-Transfer-Encoding undone."""
    encoding = encoding.lower()
    if b"quoted" in encoding:
        return binascii.a2b_qp(_ODD_SOFT_BREAK.sub(b"=\n", body))
    if b"base64" in encoding:
        is_clean = not body.translate(None, _ALPHABET + b"=\n")
        return from_base64(body) if is_clean else _from_mixed_base64(body)
    if b"uue" in encoding and body.lstrip().startswith(b"begin "):
        return b"".join(map(_from_uuencoded, _UUENCODED_LINE.findall(body)))
    return body


def from_base64(data: bytes) -> bytes:
    """The bytes, whatever padding is missing or stray characters stand between."""
    runs = data.translate(None, _NOT_BASE64).split(b"=")
    whole = (run[:-1] if len(run) % 4 == 1 else run for run in runs if run)
    return b"".join(binascii.a2b_base64(run + b"=" * (-len(run) % 4)) for run in whole)


def _from_mixed_base64(body: bytes) -> bytes:
    """Decode the lines of base64. A list's footer, or text that was never encoded, stays."""
    encoded: list[bytes] = []
    plain: list[bytes] = []
    for line in body.split(b"\n"):
        (encoded if _BASE64_LINE.search(line) else plain).append(line)
    # Mail programs skip stray characters, so a sender may strew them over the lines.
    if plain and _is_text(whole := from_base64(body)):
        return whole
    return b"\n".join([from_base64(b"".join(encoded)), *plain])


def _is_text(data: bytes) -> bool:
    """Whether the bytes are UTF-8 text, which words decoded as base64 hardly ever are."""
    decoded = data.decode(errors="replace")
    return len(data) >= _MIN_TEXT_BYTES and not _NO_TEXT.search(decoded)


def _from_uuencoded(line: bytes) -> bytes:
    length = line[0] - ord(" ")
    return binascii.a2b_uu(line[: 1 + (4 * length + 2) // 3])
