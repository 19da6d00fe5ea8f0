"""Reading the answers to FETCH.

IMAPClient's parser goes a character at a time, and would take longer than the network. So it only
gets the answers that have a structure, and the two that come by the thousand are read here.
"""

import re
from collections.abc import Iterator, Sequence
from imaplib import IMAP4
from itertools import pairwise
from typing import Any

from imapclient.response_parser import parse_fetch_response

from classifier.mail.imap.ledger import Copy
from classifier.readers.parsing import mime

_UID = re.compile(rb"[( ]UID (\d+)", re.I)
_SIZE = re.compile(rb"[( ]RFC822\.SIZE (\d+)", re.I)
_DATE = re.compile(rb'[( ]INTERNALDATE "([^"]*)"', re.I)


def copies(answers: Sequence[Any]) -> Iterator[Copy]:
    """The mails whose RFC822.SIZE and INTERNALDATE were fetched. A server may add other news."""
    for line in answers:
        if isinstance(line, bytes) and (uid := _UID.search(line)) and (size := _SIZE.search(line)):
            date = _DATE.search(line)
            arrived = mime.timestamp(date[1].decode("latin-1")) if date else None
            yield Copy(int(uid[1]), int(size[1]), arrived or 0)


def literals(answers: Sequence[Any]) -> dict[int, bytes]:
    """UID -> the one section that was fetched of each mail. Its UID may come before or after it."""
    return {
        int(uid[1]): answer[1]
        for answer, rest in pairwise(answers)
        if isinstance(answer, tuple) and answer[1] and isinstance(rest, bytes)
        if (uid := _UID.search(answer[0] + rest))
    }


def items(answers: Sequence[Any], uid: int) -> dict[bytes, Any]:
    """Item -> value for one mail, or nothing if its sender has made it too odd to parse."""
    try:
        return dict(parse_fetch_response(list(answers)).get(uid, {}))
    except (IMAP4.error, ValueError, LookupError, TypeError, RecursionError):
        return {}
