"""The stored mails whose labels are likeliest to be wrong."""

from attrs import frozen

from classifier.mail.store.database import Store
from classifier.mail.store.mails import Row
from classifier.mail.store.standing import OPPOSITE, TRAINABLE, Aside, against
from classifier.mail.store.stored_mail import raw_mail
from classifier.readers.parsing import delivery
from classifier.scores import chance


@frozen
class Doubt:
    """A stored mail that may have the wrong label."""

    #: Where it was found.
    source: str
    sender: str
    subject: str
    label: str
    suggested: str
    #: The chance that the label is wrong, by a model that had not learned it.
    probability: float
    #: Whether it is kept out of training.
    set_aside: bool


def of_store(store: Store, top: int | None) -> list[Doubt]:
    """The uncorrected mails that the model leans against or that lie in both, likeliest first."""
    rows = [
        row
        for row in store.mails.rows()
        if row.aside == Aside.BOTH
        or (row.aside in TRAINABLE and not row.correction and _against(row) > 0)
    ]
    rows.sort(key=_against, reverse=True)
    doubts = []
    read: list[Row] = []
    for record in store.mails.records(rows[:top], read):
        row, mail = read[-1], delivery.original(raw_mail(record))
        about = record.source, mail.header(b"from"), delivery.subject(mail)
        probability = chance(_against(row))
        doubts.append(Doubt(*about, row.label, OPPOSITE[row.label], probability, bool(row.aside)))
    return doubts


def _against(row: Row) -> float:
    """The log odds against the mail's label."""
    return against(row.label, row.odds or 0.0)
