"""The header fields that are evidence."""

import re
import string
from functools import lru_cache
from operator import itemgetter

from classifier.readers.parsing import allowances, charsets, mime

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
    re.compile(rb" id\s++[^\s\0]++"),  # Sendmail, Exim and Gmail spell the time in their queue IDs.
]  # fmt: skip
# Which fields a signature covers. Every mail through one server has the same long list.
_SIGNED_FIELDS = re.compile(rb"h=(?<=[\s;]h=)[\w\s:-]++")
# An IPv6 address from its second group on. Two groups name the provider, and the rest is noise.
_IPV6 = re.compile(rb"(:[0-9a-f]{1,4}+)(?::[0-9a-f]{0,4}+){2,7}+")

# In characters: the whole of the evidence, the fields of one kind, and one field. The whole leaves
# room for the subject within the 4,000 characters of headers that `ngram` reads.
MAX_TOTAL, MAX_KIND, MAX_FIELD = 3500, 1200, 300
# Each of these fields is a kind of its own, with its own allowance. All others share one.
_KINDS = {
    *(b"from", b"sender", b"reply-to", b"return-path", b"to", b"cc", b"message-id", b"list-id"),
    *(b"content-type", b"x-mailer", b"user-agent"),
    *(b"received", b"received-spf", b"authentication-results", b"dkim-signature"),
}
_OTHER_KIND = b"other"

# To find blobs, every character of base64, in either of its alphabets, is turned into an x.
_BASE64 = (string.ascii_letters + string.digits + "+/-_=").encode()
_SHAPES = bytes.maketrans(_BASE64 + b"\t", b"x" * len(_BASE64) + b" ")
# A blob is a run as long as a SHA-256 digest, with the folded lines that go on from it.
_BLOB = re.compile(b"x" * 44 + rb"x*+(?:\n ++x++(?=[\n\0;@]|\Z))*+")


def evidence(mail: mime.Part) -> str:
    """The header without dates, encoded blobs, the subject, and fields added after delivery.

    No field, however long or often repeated, can crowd out one of another kind.
    """
    kept, kinds = [], []
    for name, value in mail.fields:
        if kind := _kind(name[:80]):
            kept.append(name + b":" + value)
            kinds.append(kind)
    if not kept:
        return ""
    # The fields are cleaned in one piece, which is quicker. A zero byte parts them meanwhile.
    if 0 in b"".join(kept):
        kept = [field.replace(b"\0", b"") for field in kept]
    joined = _without_blobs(b"\0".join(kept))
    for noise in (*_DATES, _SIGNED_FIELDS):
        joined = noise.sub(b"", joined)
    joined = _IPV6.sub(itemgetter(1), joined)
    fields = [field[:MAX_FIELD] for field in joined.split(b"\0")]
    return charsets.text(b"\n".join(_rationed(fields, kinds)))


@lru_cache(maxsize=4096)
def _kind(name: bytes) -> bytes | None:
    """Whose allowance a field draws on. None if the field is no evidence."""
    name = name.lower()
    if name == b"subject" or _ADDED_OR_DATED.fullmatch(name):
        return None
    return name if name in _KINDS else _OTHER_KIND


def _without_blobs(header: bytes) -> bytes:
    """The header without signatures, digests and other encoded data, known by their shape."""
    kept, start = [], 0
    for blob in _BLOB.finditer(header.translate(_SHAPES)):
        kept.append(header[start : blob.start()])
        start = blob.end()
    return b"".join([*kept, header[start:]])


def _rationed(fields: list[bytes], kinds: list[bytes]) -> list[bytes]:
    """The fields that fit their kind's allowance. The first win: our own server wrote those."""
    wanted = dict.fromkeys(kinds, 0)
    for kind, field in zip(kinds, fields, strict=True):
        wanted[kind] += len(field) + 1
    if max(wanted.values()) <= MAX_KIND and sum(wanted.values()) <= MAX_TOTAL:
        return fields
    shares = allowances.fair_shares([min(size, MAX_KIND) for size in wanted.values()], MAX_TOTAL)
    room = dict(zip(wanted, shares, strict=True))
    kept = []
    for kind, field in zip(kinds, fields, strict=True):
        if room[kind] > 1:
            kept.append(field[: room[kind] - 1])
            room[kind] -= len(field) + 1
    return kept
