"""A mail's bytes as text, whatever its charset claims to be. Nothing here raises."""

import binascii
import re
from encodings import aliases, normalize_encoding
from functools import lru_cache

from classifier.readers.parsing import transfer

# Python also has codecs such as `punycode`, `zlib` and EBCDIC, which a sender must not choose.
_MAIL_CODECS = re.compile(
    r"iso8859_([2-9]|1[013-6])|iso2022_(jp|jp_2|kr)|cp(125[0-8]|85[02]|866|874|932|949|950)"
    r"|koi8_[ru]|gb18030|big5(hkscs)?|euc_jp|mac_(roman|cyrillic)|tis_620|hz"
    r"|utf_(7|(16|32)(_[bl]e)?)"
)
# Mailers name the narrow charset and use the wide one.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
_WIDER |= {"windows_874": "cp874", "windows_31j": "cp932", "iso_8859_8_i": "iso8859_8"}
_SEVEN_BIT = ("iso2022", "utf_7", "hz")
_WIDE = ("utf_16", "utf_32")

_ENCODED_WORD = re.compile(rb"=\?([^?\s]{0,40})\?([bq])\?([^?]*+)(?:\?=?|$)(?:\s+(?==\?))?", re.I)


def text(data: bytes, charset: bytes = b"") -> str:
    """The text in the declared charset, unless the bytes show that to be false."""
    codec = _codec(charset[:40])
    if data.isascii() and not codec.startswith(_WIDE + _SEVEN_BIT):
        return data.decode()
    if codec.startswith(_WIDE):
        # Wide text has zero bytes, and a great many where it is otherwise ASCII.
        zeros = data.count(0) > (len(data) // 4 if data.isascii() else 0)
        if zeros or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            return data.decode(codec, "replace")
        codec = ""
    if codec.startswith(_SEVEN_BIT):
        if data.isascii():
            # UTF-7 can spell half of a surrogate pair, which no UTF-8 file can hold.
            return data.decode(codec, "replace").encode(errors="replace").decode()
        codec = ""
    guess = data.decode("utf-8-sig" if data.startswith(b"\xef") else "utf-8", "replace")
    damaged = guess.count("\ufffd")
    # Other charsets seldom form UTF-8 by chance, so a little damage means a cut or a stray byte.
    if not damaged or len(data) - len(guess) > 4 * damaged:
        return guess
    return data.decode(codec or "cp1252", "replace")


def header(value: bytes, charset: bytes = b"") -> str:
    """A header's value on one line, with its encoded words decoded. 8-bit text is in `charset`."""
    if b"=?" not in value:
        return " ".join(text(value, charset).split())
    pieces = _ENCODED_WORD.split(value)
    runs = [(charset, [pieces[0]])]
    for index in range(1, len(pieces), 4):
        named, kind, encoded, after = pieces[index : index + 4]
        data = (
            transfer.from_base64(encoded)
            if kind in b"bB"
            else binascii.a2b_qp(encoded, header=True)
        )
        # Mailers cut a character in two between words, so join the bytes before decoding.
        named = named.partition(b"*")[0]
        if runs[-1][0] != named:
            runs.append((named, []))
        runs[-1][1].append(data)
        if after:
            runs.append((charset, [after]))
    return " ".join("".join([text(b"".join(run), name) for name, run in runs]).split())


@lru_cache(maxsize=256)
def _codec(charset: bytes) -> str:
    name = normalize_encoding(charset.decode("ascii", "ignore").lower()).removeprefix("x_")
    name = aliases.aliases.get(name, name)
    name = _WIDER.get(name, name)
    return name if _MAIL_CODECS.fullmatch(name) else ""
