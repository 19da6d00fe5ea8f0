"""Taking off what filters and mail programs add to a mail, since it gives the label away."""

import re

from classifier.readers.parsing import frozen, mime, report

# Stored identities depend on these tags, so tags that are new must be taken off elsewhere.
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
_VERDICT_WORD = re.compile("spam|junk|unsure|bulk")


def original(raw: bytes) -> mime.Part:
    """The mail as it was sent, also where the recipient's SpamAssassin has wrapped it in a report.

    A report that came from elsewhere stays, since it may be the sender's own message.
    """
    mail = mime.read(raw)
    if (found := _wrapped(mail)) and report.was_made_here(mail):
        text, inner = found
        if report.has_table(text) or report.is_standard(text):
            return inner
    return mail


def to_learn(mail: mime.Part) -> mime.Part:
    """What to learn of an `original` mail: the enclosed one, if a standard report is around it.

    Such a report is most likely real, but cannot be proved so. A verdict must therefore come from
    the whole mail, and not from what is known of the enclosed one.
    """
    found = _wrapped(mail)
    return found[1] if found and report.is_standard(found[0]) else mail


def untagged(subject: str) -> str:
    """The subject, without tags such as `***SPAM***`."""
    may_be_tagged = _VERDICT_WORD.search(subject.casefold())  # Far quicker than `_TAG`.
    return (_TAG.sub("", subject) if may_be_tagged else subject).strip()


def subject(mail: mime.Part) -> str:
    """The mail's subject, without tags."""
    return untagged(mail.header(b"subject"))


def _wrapped(mail: mime.Part) -> tuple[str, mime.Part] | None:
    """`report.parts`, if the report has the enclosed mail's sender and subject, as real ones do."""
    if not (found := report.parts(mail)):
        return None
    both = mail, found[1]
    outer_sender, inner_sender = (frozen.header(each, b"from") for each in both)
    outer, inner = (untagged(frozen.header(each, b"subject")) for each in both)
    is_copy = outer_sender in (inner_sender, "") and (inner in outer if inner else not outer)
    return found if is_copy else None
