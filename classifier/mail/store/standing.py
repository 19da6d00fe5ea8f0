"""What a mail counts as, given where it lies and what the user has done with it.

These are the rules alone: nothing here reads a mailbox or the database.
"""

import time
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

LABELS = ("ham", "spam")
#: The side of a folder of sent mail, beside the two labels.
SENT = "sent"
OPPOSITE = {"ham": "spam", "spam": "ham"}

# Log odds of spam, below which hardly any spam scores. A mail in the inbox that scores above them
# may be spam that its reader has yet to move, or has simply deleted.
_SUSPECT_LOG_ODDS = -4.0
# Such a mail counts as ham once it has been left in the inbox for this long: a week.
_PROBATION_SECONDS = 7 * 24 * 3600


class Aside(StrEnum):
    """Why a stored mail is kept out of training."""

    NO = ""
    #: A model that has not learned it disagrees with its label.
    DOUBTED = "doubted"
    #: It may be spam, and has not been in the inbox for long.
    RECENT = "recent"
    #: It lies both in Junk and elsewhere.
    BOTH = "both"
    #: It lies where our own verdict put it, and nobody has seen it.
    UNSEEN = "unseen"
    #: It was deleted from the inbox, and may have been spam.
    DELETED = "deleted"


#: The reasons that training itself gives and takes back. The others come from the folders.
TRAINABLE = (Aside.NO, Aside.DOUBTED, Aside.RECENT)


class Standing(NamedTuple):
    """What the store holds about one mail. The defaults describe a stranger."""

    #: None unless the mail is stored.
    label: str | None = None
    #: Whether the user gave the label, by naming or moving the mail.
    correction: bool = False
    aside: str = Aside.NO
    #: The label of the folders in which it last lay, when they all agreed.
    side: str | None = None
    forgotten: bool = False
    #: Its log odds of spam, by the latest model that had not learned it.
    odds: float | None = None
    #: When it appeared in an inbox or Junk folder that was learned before, in seconds since 1970.
    #: 0 for any other mail, and once the user has put it in a folder of their own.
    delivered: int = 0

    @property
    def is_evidence(self) -> bool:
        """Whether it is offered to training, which may still doubt it."""
        return self.label is not None and self.aside in TRAINABLE

    @property
    def is_users_choice(self) -> bool:
        """Whether only a later act of the user's can change it."""
        return self.correction or self.forgotten


class Place(NamedTuple):
    """One copy of a mail, in a folder."""

    folder: str
    key: str
    #: None for a mail that was too old to be worth fetching.
    identity: bytes | None
    #: "ham", "spam" or SENT.
    side: str
    seen: bool = True
    #: Whether it lies where our own verdict put it.
    ours: bool = False


class Movement(NamedTuple):
    """What became of a mail's copies since the last look."""

    #: The sides on which a copy has appeared, and those from which one has gone.
    came: tuple[str, ...] = ()
    went: tuple[str, ...] = ()
    left_inbox: bool = False
    #: Whether it appeared in an inbox or Junk folder that was learned before, or in the user's own.
    delivered: bool = False
    archived: bool = False
    #: Whether it appeared on the side opposite to the verdict that it bears.
    overruled: bool = False
    #: Whether the filter or a flag of `learn`, and not the user's hand, gave it its new side.
    filed: bool = False


def against(label: str, odds: float) -> float:
    """The log odds against a label, given the log odds of spam."""
    return odds if label == "ham" else -odds


def named(old: Standing, label: str) -> Standing:
    """After the user has named this one mail."""
    return old._replace(label=label, correction=True, aside=Aside.NO, forgotten=False)


def listed(old: Standing, labels: Collection[str]) -> Standing:
    """After it came among many mails that lie in no folder, with these labels."""
    if old.is_users_choice:
        return old
    return _in_both(old) if len(labels) > 1 else _ordinary(old, *labels)


def found(old: Standing, places: Collection[Place], movement: Movement) -> Standing:
    """After a look at the folders, which now hold these copies of it."""
    places = [place for place in places if place.side != SENT]
    sides = {place.side for place in places}
    if not sides:
        return _deleted(old) if movement.left_inbox else old
    if len(sides) > 1:
        return old if old.is_users_choice else _in_both(old)
    (side,) = sides
    if _was_moved(old, side, movement):
        new = named(old, side)
    elif old.is_users_choice:
        new = old
    elif all(place.ours and not place.seen for place in places):
        new = old._replace(label=side, aside=Aside.UNSEEN)
    else:
        new = _ordinary(old, side)
    if movement.archived:
        new = new._replace(delivered=0, aside=Aside.NO if new.aside == Aside.RECENT else new.aside)
    elif movement.delivered and old.label is None:
        new = new._replace(delivered=int(time.time()))
    return new._replace(side=side)


def is_on_probation(odds: float | None, delivered: int) -> bool:
    """Whether an uncorrected ham is too suspect, and too new in the inbox, to be trained on."""
    return is_suspect(odds) and time.time() - delivered < _PROBATION_SECONDS


def is_suspect(odds: float | None) -> bool:
    """Whether a mail with these log odds could well be spam."""
    return odds is not None and odds > _SUSPECT_LOG_ODDS


def _was_moved(old: Standing, side: str, movement: Movement) -> bool:
    if movement.filed:
        return False
    if old.side is None:  # It may have been moved before we first looked.
        return movement.overruled and not old.is_users_choice
    # A move can show in two looks: first the copy, then the deletion. But providers empty Junk by
    # themselves, and a deletion alone is too little to undo what the user has said.
    is_completed = old.side == "ham" and "ham" in movement.went and not old.is_users_choice
    return old.side != side and (side in movement.came or is_completed)


def _ordinary(old: Standing, label: str) -> Standing:
    if old.label == label and old.is_evidence:
        return old
    return old._replace(label=label, aside=Aside.NO)


def _in_both(old: Standing) -> Standing:
    return old._replace(label=old.label or "spam", aside=Aside.BOTH)


def _deleted(old: Standing) -> Standing:
    if old.label == "ham" and old.is_evidence and not old.correction and is_suspect(old.odds):
        return old._replace(aside=Aside.DELETED)
    return old
