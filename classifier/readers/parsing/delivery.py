"""Taking off what filters and mail programs add to a mail, since it gives the label away."""

import re

from classifier.readers.parsing import mime

_VERDICT = (
    r"(?:(?:possible|potential|probable|probably|likely|suspected|norton) )?"
    r"(?:(?:anti)?spam|junk|unsure|bulk)(?:[ -](?:score|low|medium|high))?"
)
_TAG = re.compile(
    rf"(?:\*{{1,9}}|[\[{{(<][*!]{{0,9}}) ?{_VERDICT}[\d\s.,:=?!%#/(+-]{{0,20}}\)?"
    rf"(?:\**[\]}})>]|\*+):? ?"
    rf"|^{_VERDICT}: ?",
    re.I,
)
_ORIGINAL = b"x-spam-type=original"


def original(raw: bytes) -> mime.Part:
    """The mail as it was sent, also where SpamAssassin has wrapped it in a report."""
    mail = mime.read(raw)
    if mail.type != b"multipart/mixed" or mail.body.find(_ORIGINAL, 0, mime.MAX_HEAD) < 0:
        return mail
    parts = [mime.read(part) for part in mime.children(mail, 3)]
    if len(parts) != 2 or not _is_report(*parts):
        return mail
    # The report has the original's sender and subject. Any other is a sender hiding behind it.
    inner = mime.read(parts[1].body)
    is_copy = mail.header(b"from") in (inner.header(b"from"), "")
    tagged = subject(inner) in subject(mail) if subject(inner) else not subject(mail)
    return inner if is_copy and tagged else mail


def _is_report(text: mime.Part, attached: mime.Part) -> bool:
    return (
        text.type == b"text/plain"
        and attached.type in (b"message/rfc822", b"text/plain")
        and b"x-spam-type" in attached.parameters
    )


def subject(mail: mime.Part) -> str:
    """The subject, without tags such as `***SPAM***`."""
    return _TAG.sub("", mail.header(b"subject")).strip()
