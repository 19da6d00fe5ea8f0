"""The header fields that are evidence."""

import re
from functools import lru_cache

from classifier.readers.parsing import charsets, mime

_ADDED_OR_DATED = re.compile(
    # Other filters' verdicts.
    rb".*(spam|junk|bogosity|crm114|mailscanner|amavis|barracuda|proofpoint|bayes|greylist).*"
    rb"|x-(ms-exchange-|forefront-|ymail|yahoofiltered|text-classification|virus-|ui-|icl-).*"
    rb"|x-(uce|cmae-|cm-|pyzor|razor|dcc|hammie|sieve|vr-|gnd-).*"
    rb"|x-(.*-)?(status|score|verdict|classification)"
    # Flags, folders and bookkeeping of mail programs.
    rb"|x-(gmail-|gm-|mozilla-|evolution|kmail-|imap|uid|apple-(action|movetofolder)|gnus-).*"
    rb"|(x-)?(status|keywords|label|folder|flags)|x-account-key|x-tuid|x-(from[-_]|mailbox-)line"
    rb"|content-length|lines|old-subject|x-original-subject"
    # A Junk folder is younger than the inbox beside it.
    rb"|(.*-)?(date|expires|timestamp)|.*time|reply-by|",
    re.I,
)
# Each starts with a fixed byte, which makes the search several times as fast.
_DATES = [
    re.compile(rb";\s*+(?:[A-Za-z]{3},?\s++)?(?:\d\d?\s++[A-Za-z]{3}|[A-Za-z]{3}\s++\d\d?)\s"
               rb"[\d\s:.+-]*[\d](?:\s++\(?[A-Z]{1,5}\b\)?(?![\w:-]))?"),
    re.compile(rb",\s++\d\d?\s++[A-Za-z]{3}\s++\d{4}\s[\d\s:+-]*\d"),  # With no ; before it.
    re.compile(rb"<E1\w{5}-\w{6,11}-\w{2,4}@"),  # Exim's Message-IDs.
    re.compile(rb"20[0-4]\d[.-]?[01]\d[.-]?[0-3]\d(?:[.: T-]?\d){0,30}"),  # 20240131120000
    re.compile(rb"1\d{9,}+"),  # Seconds since 1970, in signatures and Message-IDs.
    re.compile(rb" id \S++"),  # Sendmail, Exim and Gmail spell the time in their queue IDs.
]  # fmt: skip


def evidence(mail: mime.Part) -> str:
    """The raw header, less dates, the subject, and the fields that were added after delivery."""
    kept = b"\n".join([name + b":" + value for name, value in mail.fields if _is_kept(name[:80])])
    for date in _DATES:
        kept = date.sub(b"", kept)
    return charsets.text(kept)


@lru_cache(maxsize=4096)
def _is_kept(name: bytes) -> bool:
    return name.lower() != b"subject" and not _ADDED_OR_DATED.fullmatch(name)
