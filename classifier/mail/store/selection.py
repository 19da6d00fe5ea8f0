"""Which stored mails a model learns, judged by the odds that it gave them when they were new."""

from collections import Counter
from collections.abc import Sequence

from classifier.mail.store.cutoffs import ENOUGH_HAMS
from classifier.mail.store.mails import Row
from classifier.mail.store.standing import TRAINABLE, Aside, against, is_on_probation, is_suspect

# A model of fewer mails suspects most ham, and needs each one too much to put any on probation.
_PROBATION_FROM_MAILS = 200
# Between full trainings, the log odds against a new mail's label from which it waits for the next.
_WAITING_LIMITS = {"ham": 1.5, "spam": 3.0}


def aside(row: Row, odds: float, trained: int) -> str:
    """Why a mail with these log odds is kept from a model of `trained` mails, if it is."""
    if row.correction or row.aside not in TRAINABLE:
        return row.aside
    is_mature = trained >= _PROBATION_FROM_MAILS
    if row.label == "ham" and is_mature and is_on_probation(odds, row.delivered):
        return Aside.RECENT
    return Aside.DOUBTED if against(row.label, odds) > _WAITING_LIMITS[row.label] else Aside.NO


def is_plain_ham(row: Row) -> bool:
    """Whether it is a ham that came to the inbox, and that the model was sure of at once."""
    is_sure = row.odds is not None and not is_suspect(row.odds)
    return row.label == "ham" and row.delivered > 0 and not row.correction and is_sure


def in_proportion(rows: Sequence[Row]) -> list[Row]:
    """The rows, less the plain hams that no new spam balances.

    A model that learns this month's ham and none of its spam takes all that is new for ham.
    """
    plain = sorted(filter(is_plain_ham, rows), key=lambda row: -(row.odds or 0))
    counts = Counter((row.label, row.delivered > 0) for row in rows)
    old_hams = counts["ham", False]
    hams_per_spam = max(old_hams, ENOUGH_HAMS) / max(counts["spam", False], 1)
    room = max(ENOUGH_HAMS - old_hams, 0) + round(counts["spam", True] * hams_per_spam)
    spare = {row.serial for row in plain[room:]}
    return [row for row in rows if row.serial not in spare]
