"""SpamAssassin's report around a spam, which any sender can imitate."""

import re

from classifier.readers.parsing import charsets, mime, structure

_ORIGINAL = b"x-spam-type=original"
# The words of the standard report's fixed lines, in every version's wording.
_FIXED_WORDS = frozenset(
    """a address an analysis and any as attached be been can clients completely confirm contain
    content description details detection editor email file for future has have identified if in
    incoming isn it label may message name not of on open or original particular plain points
    possible preview pts questions receive report required rule running safer save see similar so
    software some spam system t text that the this to unsafe view virus was wish with you your
    block""".split()  # noqa: SIM905  A list would fill a page.
)
_WORD = re.compile(r"\w++")
# The gaps in those lines: the name of the machine, whom to ask, and the score.
_FILLED_IN = re.compile(
    r'(?<=on the system )"[\w.-]{1,80}+"|(?<=, see\n).{1,60}(?= for details)'
    r"|[\d.]{1,7}+(?= points,| required\))"
)
# The start of the original, and the table's rows: points, a rule's name and its description.
_PREVIEW = re.compile(r"^Content preview:(.{0,250}+(?:\n .{0,250}+){0,8})$", re.M)
_ROW = re.compile(r"^ {0,2}-?\d[\d.]*+ [A-Z_]\w*+( .*+(?:\n {20}.*+)*+|$)", re.M)

_OWN_HOP = re.compile(rb"\s*+from localhost by \S++\s++with SpamAssassin\b")
_SMTP = re.compile(rb"\swith\s++(?:\w++\s++)?\w{0,5}SMTP", re.I)
_ADDRESS = re.compile(rb"[\[(](?:IPv6:)?(\d++(?:\.\d++){3}|[\da-f]*+:[\da-f:.]++)[\])]", re.I)
_LOCAL_HOP = re.compile(rb"\swith\s++(?:LMTP|local|POP3|IMAP)|from userid|invoked by uid", re.I)


def parts(mail: mime.Part) -> tuple[str, mime.Part] | None:
    """The report's text and the mail that it encloses, if the mail is built like a report."""
    if mail.type != b"multipart/mixed" or mail.body.find(_ORIGINAL, 0, mime.MAX_HEAD) < 0:
        return None
    found = [mime.read_part(part) for part in structure.children(mail, 3)]
    if len(found) != 2:
        return None
    text, attached = found
    is_original = attached.type in (b"message/rfc822", b"text/plain")
    is_text = text.type == b"text/plain" and b"" not in text.values and not text.is_ambiguous
    if not (is_text and is_original and b"x-spam-type" in attached.parameters):
        return None
    return charsets.text(text.data(), text.parameters.get(b"charset", b"")), mime.read(
        attached.body
    )


def is_standard(text: str) -> bool:
    """Whether the text has nothing but the standard report's fixed lines, preview and table."""
    return not _free_lines(text)


def has_table(text: str) -> bool:
    """Whether the text lists rules, as a report does in any language or wording."""
    return bool(_ROW.search(text))


def variable_text(text: str) -> str:
    """All of a report in which a sender could have put words of their own."""
    return "\n".join([*_free_lines(text), *_PREVIEW.findall(text), *_ROW.findall(text)])


def was_made_here(mail: mime.Part) -> bool:
    """Whether SpamAssassin's `Received` field was added after the mail came in from outside.

    A sender can write that field too, but the server that takes the mail adds its own above it.
    """
    hops = (value for name, value in mail.fields if name.lower() == b"received")
    first = next((hop for hop in hops if not _is_local(hop)), b"")
    return bool(_OWN_HOP.match(first))


def _is_local(hop: bytes) -> bool:
    if not _SMTP.search(hop):
        return bool(_LOCAL_HOP.search(hop))
    addresses = set(_ADDRESS.findall(hop))
    return bool(addresses) and addresses <= {b"127.0.0.1", b"::1"}


def _free_lines(text: str) -> list[str]:
    rest = _ROW.sub("", _PREVIEW.sub("", _FILLED_IN.sub("", text), 1))
    return [line for line in rest.split("\n") if not _is_fixed(line)]


def _is_fixed(line: str) -> bool:
    return _FIXED_WORDS.issuperset(_WORD.findall(line.lower()))
