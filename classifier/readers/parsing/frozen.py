"""A header field's text as a store's identities read it.

Stores hold hashes of this text, so it must never change, even where `charsets` reads better.
"""

import re
from encodings import aliases, normalize_encoding
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from classifier.readers.parsing import charsets, mime

# In bytes. The rest of a field is not read.
MAX_VALUE = 4096

_CODECS = re.compile(
    r"iso8859_([2-9]|1[013-6])|iso2022_(jp|jp_2|kr)|cp(125[0-8]|85[02]|866|874|932|949|950)"
    r"|koi8_[ru]|gb18030|big5(hkscs)?|euc_jp|mac_(roman|cyrillic)|tis_620|hz"
    r"|utf_(7|(16|32)(_[bl]e)?)"
)
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
_WIDER |= {"windows_874": "cp874", "windows_31j": "cp932", "iso_8859_8_i": "iso8859_8"}
_PARAMETER = re.compile(rb'[;\s]([\w-]++)(\*\d++)?(\*?)\s*+=\s*+(?:"([^"]*+)"?|([^;\n]*+))')


def header(mail: mime.Part, name: bytes) -> str:
    """The field with this lower-case name, as one line of text."""
    runs = charsets.runs(mail.get(name)[:MAX_VALUE], _charset(mail))
    return " ".join("".join([_text(data, charset) for data, charset in runs]).split())


def _charset(mail: mime.Part) -> bytes:
    declared = mail.values.get(b"content-type", b"")[:MAX_VALUE]
    charset, escaped = b"", False
    for name, number, star, quoted, bare in _PARAMETER.findall(declared):
        if name.lower() == b"charset":
            charset = (b"" if number in (b"", b"*0") else charset) + (quoted or bare.strip())
            escaped = escaped or bool(star)
    if not escaped:
        return charset
    *prefix, data = charset.split(b"'", 2)
    return _text(unquote_to_bytes(data), b"".join(prefix[:1])).encode()


def _text(data: bytes, charset: bytes) -> str:
    codec = _codec(charset[:40])
    if codec.startswith(("utf_16", "utf_32")):
        if charsets.is_wide(data):
            return data.decode(codec, "replace")
        codec = ""
    elif codec.startswith(("iso2022", "utf_7", "hz")):
        if data.isascii():
            return data.decode(codec, "replace").encode(errors="replace").decode()
        codec = ""
    guess = data.decode("utf-8-sig", "replace")
    damaged = guess.count("\ufffd")
    if not damaged or len(data) - len(guess) > 4 * damaged:
        return guess
    return data.decode(codec or "cp1252", "replace")


@lru_cache(maxsize=256)
def _codec(charset: bytes) -> str:
    name = normalize_encoding(charset.decode("ascii", "ignore").lower()).removeprefix("x_")
    name = aliases.aliases.get(name, name)
    name = _WIDER.get(name, name)
    return name if _CODECS.fullmatch(name) else ""
