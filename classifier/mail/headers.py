"""Writing a verdict into a mail, as SpamAssassin's headers. Every other byte stays."""

import re

from classifier.mail.verdict import REQUIRED, Verdict
from classifier.readers.parsing import mime

# What must stay first: a BOM, an mbox's `From ` line, and lines that would continue our headers.
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:From (?![ \t]*:).*+\n)?(?s:[ \t].*?\n(?![ \t]))?")
_SWAP_ENDS = bytes.maketrans(b"\r\n", b"\n\r")
# A whole field, or one after a bare CR, which some programs take for the start of a line.
_INCOMING = re.compile(
    rb"(?:^\r*+X-Spam-[^\s:]*+[ \t]*+:.*?(?:\n(?![ \t])|\Z))|\rX-Spam-[^\s:]*+[ \t]*+:[^\r\n]*+",
    re.I | re.M | re.S,
)
# Our status field. No model has looked at a mail that is unsure with a score of 0.0.
_OURS = re.compile(
    rb"^X-Spam-Status: \w+, score=(?!0\.0 \S+ tests=UNSURE)\S+ required=5\.0 "
    rb"tests=(HAM|UNSURE|SPAM)\b",
    re.M,
)
_FLAG = re.compile(rb"^X-Spam-Flag: YES", re.M)


def stamp(raw: bytes, verdict: Verdict) -> bytes:
    """The mail with our `X-Spam-*` headers in place of any that it came with."""
    head, end = _stamped(raw, verdict)
    return b"".join([head, memoryview(raw)[end:]])


def stamped_head(raw: bytes, verdict: Verdict) -> bytes:
    """`stamp`, up to and including the blank line after the headers."""
    return _stamped(raw, verdict)[0]


def stamped_verdict(raw: bytes) -> str | None:
    """The verdict that `stamp` has written into the mail's header, if any."""
    blank = mime.BLANK_LINE.search(raw, 0, mime.MAX_HEAD)
    head = raw[: blank.start() if blank else mime.MAX_HEAD]
    ours = _OURS.search(head)
    # Without the flag, a forged status would reach the inbox and look like spam brought back.
    is_whole = ours and (ours[1] == b"SPAM") == bool(_FLAG.search(head))
    return ours[1].decode().lower() if ours and is_whole else None


def _stamped(raw: bytes, verdict: Verdict) -> tuple[bytes, int]:
    """The new header, and where the old one ends."""
    if mime.ends_lines_with_cr(raw):
        head, end = _stamped_by_lf(raw.translate(_SWAP_ENDS), verdict)
        return head.translate(_SWAP_ENDS), end
    return _stamped_by_lf(raw, verdict)


def _stamped_by_lf(raw: bytes, verdict: Verdict) -> tuple[bytes, int]:
    start = opening.end() if (opening := _OPENING.match(raw)) else 0
    first_line = raw[start : raw.find(b"\n", start) + 1]
    end = _header_end(raw, start)
    newline = "\r\n" if (first_line or raw[:start]).endswith(b"\r\n") else "\n"
    ours = "".join(line + newline for line in _lines(verdict)).encode()
    return b"".join([_without_incoming(raw[:start]), ours, _without_incoming(raw[start:end])]), end


def _header_end(raw: bytes, start: int) -> int:
    """Where the header is over for every program.

    Where line ends are mixed, procmail reads on past a blank line that holds a CR.
    """
    last = len(raw.rstrip(b"\n"))  # Delivery may have appended newlines.
    is_crlf = raw.count(b"\n", 0, last) == raw.count(b"\r\n", 0, last) > 0
    blank = b"\r\n" if is_crlf else b"\n"
    if raw.startswith(blank, start):
        return start + len(blank)
    found = raw.find(b"\n" + blank, start)
    return len(raw) if found < 0 else found + 1 + len(blank)


def _without_incoming(head: bytes) -> bytearray:
    """Unlike `sub`, this needs no more memory for a million fields than for one."""
    kept, position = bytearray(), 0
    for field in _INCOMING.finditer(head):
        kept += head[position : field.start()]
        position = field.end()
    return kept + head[position:]


def _lines(verdict: Verdict) -> list[str]:
    answer = "Yes" if verdict.is_spam else "No"
    details = f"score={verdict.score:.1f} required={REQUIRED:.1f} tests={verdict.tests}"
    lines = [f"X-Spam-Status: {answer}, {details}", f"X-Spam-Level: {'*' * int(verdict.score)}"]
    return ["X-Spam-Flag: YES", *lines] if verdict.is_spam else lines
