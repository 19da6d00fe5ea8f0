"""A mail's bytes as text, whatever its charset claims to be. Nothing here raises."""

import binascii
import codecs
import re
from encodings import aliases, normalize_encoding
from functools import lru_cache

import webencodings

from classifier.readers.parsing import transfer

# Mail programs know these, and browsers do not, or not by these names. Python has still more
# codecs, such as `punycode`, `zlib` and EBCDIC, which a sender must not choose.
_MAIL_ONLY = re.compile(
    r"utf_(7|16|32)(_[bl]e)?|iso2022_(kr|jp_2)|hz|cp(437|85[02]|874|9(32|49|50))"
)
# Mail programs name the standard charset, and write the wider one of Windows.
_WIDER = {"gbk": "gb18030", "big5hkscs": "cp950", "iso2022_jp": "iso2022_jp_ext"}
_WIDER |= {"euc_jp": "euc_jis_2004"}
_DOUBLE_BYTE = ("gb", "big5", "euc", "cp9")
_SEVEN_BIT = ("iso2022", "utf_7", "hz")
_WIDE = ("utf_16", "utf_32")
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# What other charsets hardly ever spell in UTF-8 by chance: 6 short sequences, or 2 long ones.
_SURELY_UTF_8 = re.compile(r"(?:[\0-\x7f]*+[^\0-\x7f]){6}|(?:[\0-\u07ff]*+[^\0-\u07ff]){2}")
_LATIN = re.compile(r"[\0-\u017f\u2000-\u2122]*+")

_ENCODED_WORD = re.compile(rb"=\?([^?\s]{0,40})\?([bq])\?([^?]*+)(?:\?=?|$)(?:\s+(?==\?))?", re.I)


def text(data: bytes, charset: bytes = b"") -> str:
    """The text in the declared charset, unless the bytes show that to be false."""
    codec = _codec(charset[:40])
    if codec.startswith(_WIDE):
        if is_wide(data):
            return data.decode(codec, "replace")
        codec = ""
    elif codec.startswith(_SEVEN_BIT):
        if data.isascii() or b"\x1b$" in data:
            # UTF-7 can spell half of a surrogate pair, which no UTF-8 file can hold.
            return data.decode(codec, _WINDOWS_JIS).encode(errors="replace").decode()
        codec = ""
    if data.isascii():
        return data.decode()
    if data.startswith(_UTF_16_MARKS) and 0 in data:
        return data.decode("utf_16", "replace")
    return _eight_bit(data, codec)


def is_wide(data: bytes) -> bool:
    """Whether this can be UTF-16 or UTF-32: those have zero bytes, and many where all is ASCII."""
    least = len(data) // 4 if data.isascii() else 0
    return data.count(0) > least or data.startswith(_UTF_16_MARKS)


def header(value: bytes, charset: bytes = b"") -> str:
    """A header's value on one line, with its encoded words decoded. 8-bit text is in `charset`."""
    if b"=?" not in value:
        return " ".join(text(value, charset).split())
    return " ".join("".join([text(*run) for run in runs(value, charset)]).split())


def runs(value: bytes, charset: bytes) -> list[tuple[bytes, bytes]]:
    """A header's value as stretches of bytes, each with its charset.

    Mailers cut a character in two between encoded words, so those of one charset are joined.
    """
    pieces = _ENCODED_WORD.split(value)
    found = [([pieces[0]], charset)]
    for index in range(1, len(pieces), 4):
        named, kind, encoded, after = pieces[index : index + 4]
        named = named.partition(b"*")[0]
        if found[-1][1] != named:
            found.append(([], named))
        is_base64 = kind in b"bB"
        data = transfer.from_base64(encoded) if is_base64 else binascii.a2b_qp(encoded, header=True)
        found[-1][0].append(data)
        if after:
            found.append(([after], charset))
    return [(b"".join(run), name) for run, name in found]


def _eight_bit(data: bytes, codec: str) -> str:
    """The declared charset's reading or UTF-8's, which is often sent under another name."""
    guess = data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8", "replace")
    damaged = guess.count("\ufffd")
    # A little damage means a cut or a stray byte.
    may_be_utf_8 = not damaged or len(data) - len(guess) > 4 * damaged
    if codec in ("", "utf_8", "cp1252"):  # Programs declare these without looking.
        return guess if may_be_utf_8 else data.decode("cp1252", "replace")
    declared = data.decode(codec, "replace")
    if not may_be_utf_8 or declared.count("\ufffd") < damaged:
        return declared
    is_latin = not codec.startswith(_DOUBLE_BYTE) and _LATIN.fullmatch(guess)
    return guess if is_latin or "\ufffd" in declared or _SURELY_UTF_8.match(guess) else declared


@lru_cache(maxsize=256)
def _codec(charset: bytes) -> str:
    """Python's name for the charset, or nothing if mail programs do not know it."""
    label = charset.decode("ascii", "ignore").lower()
    name = normalize_encoding(label).removeprefix("x_")
    name = aliases.aliases.get(name, name)
    if _MAIL_ONLY.fullmatch(name) or name == "big5hkscs":
        return name
    spellings = label, name, name.replace("_", "-"), name.replace("_", "")
    known = next(filter(None, map(webencodings.lookup, spellings)), None)
    if known is None or known.name in ("replacement", "x-user-defined"):
        return ""
    name = known.codec_info.name.replace("-", "_")
    return _WIDER.get(name, name)


def _windows_jis(error: UnicodeError) -> tuple[str, int]:
    """Read the signs, such as ①, that Windows adds to ISO-2022-JP. Replace any other error."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if error.encoding.startswith("iso2022_jp") and len(pair) == 2 and pair.startswith(b"-"):
        return bytes(byte | 0x80 for byte in pair).decode(
            "euc_jis_2004", "replace"
        ), error.start + 2
    return "\ufffd", error.end


_WINDOWS_JIS = "classifier.windows-jis"
codecs.register_error(_WINDOWS_JIS, _windows_jis)
