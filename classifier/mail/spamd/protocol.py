"""SpamAssassin's spamd protocol, version 1.5: requests in, replies out, no sockets."""

import re
import zlib
from collections.abc import Mapping

from attrs import frozen

from classifier.mail import headers
from classifier.mail.verdict import REQUIRED, Verdict

SCANS = ("CHECK", "SYMBOLS", "REPORT", "REPORT_IFSPAM", "PROCESS", "HEADERS")
PONG = b"SPAMD/1.5 0 PONG\r\n"
# The largest request's mail, before and after unpacking, and the largest request header.
MAX_MAIL = 100 * 1024 * 1024
MAX_HEAD = 16 * 1024

_CODES = {
    "EX_USAGE": 64,
    "EX_DATAERR": 65,
    "EX_NOUSER": 67,
    "EX_TEMPFAIL": 75,
    "EX_PROTOCOL": 76,
    "EX_NOPERM": 77,
}
_FIRST_LINE = re.compile(r"([A-Z_]+) SPAMC/(\d{1,3})\.(\d{1,3})")
_MEANINGS = {
    "spam": "This mail is probably spam.",
    "unsure": "It is unclear whether this mail is spam.",
    "ham": "This mail is probably not spam.",
}


class RefusalError(Exception):
    """A request gets an error, by its name in sysexits.h, and no answer."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reply = f"SPAMD/1.5 {_CODES[code]} {code} {reason}\r\n".encode()


@frozen
class Request:
    """All that precedes a request's mail. The names in `fields` are in lower case."""

    command: str
    version: tuple[int, int]
    fields: Mapping[str, str]

    @property
    def user(self) -> bytes:
        """The name that spamc's `-u` gave, as it was sent, or nothing."""
        return self.fields.get("user", "").encode("latin-1")

    def length(self) -> int | None:
        """The bytes that follow, or None if they go on to the end. Raises RefusalError."""
        given = self.fields.get("content-length")
        if given is None:
            return None
        if not re.fullmatch("[0-9]{1,18}", given):
            raise RefusalError("EX_PROTOCOL", "Content-length is not a number")
        check_size(int(given))
        return int(given)

    def mail(self, body: bytes) -> bytes:
        """The mail in the request's body. Raises RefusalError."""
        if "compress" not in self.fields:
            return body
        if self.fields["compress"].lower() != "zlib":
            raise RefusalError("EX_PROTOCOL", "the only compression is zlib")
        unpacker = zlib.decompressobj()
        try:
            mail = unpacker.decompress(body, MAX_MAIL + 1)
        except zlib.error as error:
            raise RefusalError("EX_DATAERR", "the compressed mail is damaged") from error
        check_size(len(mail))
        if not unpacker.eof:
            raise RefusalError("EX_DATAERR", "the compressed mail is cut short")
        return mail

    def wish(self) -> str | None:
        """What a TELL asks of the store: "ham", "spam", "forget" or None. Raises RefusalError."""
        learn, forget = ("local" in self.fields.get(n, "").lower() for n in ("set", "remove"))
        label = self.fields.get("message-class", "").lower()
        if learn and (forget or label not in ("ham", "spam")):
            raise RefusalError("EX_USAGE", "give Set with a Message-class, or Remove")
        return label if learn else "forget" if forget else None


def check_size(size: int) -> None:
    """Raise RefusalError if a mail of this many bytes is too large."""
    if size > MAX_MAIL:
        raise RefusalError("EX_DATAERR", f"the mail is larger than {MAX_MAIL >> 20} MiB")


def parse(head: bytes) -> Request:
    """The request that starts with these lines. Raises RefusalError."""
    first, *lines = (line.strip().decode("latin-1") for line in head.strip().split(b"\n"))
    found = _FIRST_LINE.fullmatch(first)
    if not found or found[1] not in (*SCANS, "PING", "SKIP", "TELL"):
        raise RefusalError("EX_PROTOCOL", "expected a line such as CHECK SPAMC/1.5")
    pairs = [line.partition(":") for line in lines]
    if not all(colon for _, colon, _ in pairs):
        raise RefusalError("EX_PROTOCOL", "a header has no colon")
    fields = {name.strip().lower(): value.lstrip(" \t") for name, _, value in pairs}
    return Request(found[1], (int(found[2]), int(found[3])), fields)


def scanned(request: Request, mail: bytes, verdict: Verdict) -> bytes:
    """The reply to one of `SCANS`."""
    spam = f"Spam: {verdict.is_spam} ; {verdict.score:.1f} / {REQUIRED:.1f}"
    if request.command == "CHECK":
        return _reply([spam])
    body = _body(request.command, mail, verdict)
    length = f"Content-length: {len(body)}"
    if request.version >= (1, 3):
        return _reply([length, spam], body)
    if request.command in ("PROCESS", "HEADERS"):
        return _reply([length], body)
    return _reply([spam], body + b"\r\n" * (request.command == "SYMBOLS"))


def told(wish: str | None, changed: bool) -> bytes:
    """The reply to a TELL. Without `DidSet`, spamc says that the mail was already learned."""
    done = "DidRemove: local" if wish == "forget" else "DidSet: local"
    return _reply([done] if changed else [])


def _body(command: str, mail: bytes, verdict: Verdict) -> bytes:
    if command == "PROCESS":
        return headers.stamp(mail, verdict)
    if command == "HEADERS":
        return headers.stamped_head(mail, verdict)
    if command == "SYMBOLS":
        return verdict.tests.encode()
    if command == "REPORT_IFSPAM" and not verdict.is_spam:
        return b""
    # The model's evidence comes from other people's mail, so a report never shows it.
    meaning = f"This mail was learned as {verdict.label}." * verdict.learned
    points = f"{verdict.score:.1f} points, {REQUIRED:.1f} required: {verdict.tests}"
    return f"{meaning or _MEANINGS[verdict.label]}\n{points}\n".encode()


def _reply(fields: list[str], body: bytes = b"") -> bytes:
    return "\r\n".join(["SPAMD/1.1 0 EX_OK", *fields, "", ""]).encode() + body
