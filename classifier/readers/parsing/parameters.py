"""The value and parameters of a MIME field, as in `text/plain; charset=utf-8`. Nothing raises."""

import re
from urllib.parse import unquote_to_bytes

from classifier.readers.parsing import charsets

_QUOTED = rb'"((?:[^"\\]++|\\.?)*+)"?'
_PARAMETER = re.compile(
    rb"[;\s]([\w-]++)(?:\*(\d{1,6}+))?(\*?)\s*+=\s*+(?:%s|([^;\n]*+))" % _QUOTED, re.S
)
# Before any other character, a backslash is more likely part of a Windows path.
_QUOTED_PAIR = re.compile(rb'\\(["\\()])')
_COMMENT_MARK = re.compile(rb'\\.|["()]', re.S)


def without_comments(value: bytes) -> bytes:
    """The field's value less its comments, which stand in parentheses and may be nested.

    Parentheses before a dot, as in `name=scan(1).pdf`, are part of a file name.
    """
    if b"(" not in value:
        return value
    kept, position, opened, depth, quoted = [], 0, 0, 0, False
    for mark in _COMMENT_MARK.finditer(value):
        if mark[0] == b'"' and not depth:
            quoted = not quoted
        elif mark[0] == b"(" and not quoted:
            opened = opened if depth else mark.start()
            depth += 1
        elif mark[0] == b")" and depth:
            depth -= 1
            if not depth and not value.startswith(b".", mark.end()):
                kept.append(value[position:opened])
                position = mark.end()
    return b"".join([*kept, value[position:]])


def parse(value: bytes) -> dict[bytes, bytes]:
    """Lower-case name -> value, for a field without comments. Of two of one name, the first counts.

    Values that RFC 2231 cuts into pieces or escapes are made whole, in UTF-8.
    """
    found: dict[bytes, bytes] = {}
    extended: dict[bytes, dict[int, tuple[bytes, bytes]]] = {}
    for name, number, star, quoted, bare in _PARAMETER.findall(value):
        given = _QUOTED_PAIR.sub(rb"\1", quoted) if b"\\" in quoted else quoted or bare.strip()
        if number or star:
            extended.setdefault(name.lower(), {}).setdefault(int(number or 0), (star, given))
        else:
            found.setdefault(name.lower(), given)
    for name, pieces in extended.items():
        found[name] = _joined([pieces[number] for number in sorted(pieces)])
    return found


def _joined(pieces: list[tuple[bytes, bytes]]) -> bytes:
    """One value from its pieces. A piece with a star is escaped, and the first names a charset."""
    charset = b""
    star, first = pieces[0]
    if star and first.count(b"'") >= 2:
        charset, _language, first = first.split(b"'", 2)
    pieces = [(star, first), *pieces[1:]]
    data = b"".join([unquote_to_bytes(piece) if star else piece for star, piece in pieces])
    return charsets.text(data, charset).encode() if charset else data
