"""Giving verdicts: by the user's corrections, then their senders, their folders, and the model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Self

from attrs import evolve

from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException, one_line
from classifier.files import PathLike
from classifier.mail.store import addresses
from classifier.mail.store.cutoffs import Cutoffs
from classifier.mail.store.database import Store
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.senders import Rule
from classifier.mail.store.snapshot import Snapshot
from classifier.mail.store.standing import Standing
from classifier.mail.store.stored_mail import identity
from classifier.mail.store.view import View
from classifier.mail.verdict import Verdict
from classifier.readers import message
from classifier.readers.parsing import delivery, mime
from classifier.thresholds import log_odds

# Larger mail is unsure. Gmail's largest, and five times Postfix's, are smaller.
MAX_SCORED = 64 * 1024 * 1024
#: A user's store with fewer mails than these is mostly corrections, and a shared one judges better.
ENOUGH = {"ham": 200, "spam": 50}
# The latest corrections among which a mail's lookalike is sought.
_LOOKALIKES = 500
# Mails that are scored at once. More would be no quicker.
_BATCH_MAILS = 32
# About what a loaded model takes, in bytes.
_MODEL_BYTES = 3_500_000
_UNTAUGHT = Verdict.unscored("the store has not yet learned both ham and spam")


class Grounds(NamedTuple):
    """A mail's verdict, and what is needed to explain the model's part in it."""

    verdict: Verdict
    email: Email
    #: The store's model and its cut-offs, unless it has none yet.
    model: Classifier | None
    cutoffs: Cutoffs | None


class _Mail:
    """One mail, read only once however many stores look at it."""

    def __init__(self, raw: bytes) -> None:
        self._raw, self._part = raw, delivery.original(raw)
        self._email: Email | None = None
        #: Its log odds by one model, if they were worked out ahead along with other mails'.
        self.scored: tuple[Snapshot, float] | None = None
        self.identity = identity(self._part)

    def email(self) -> Email:
        self._email = self._email or message.as_email(self._part)
        return self._email

    def sender(self) -> addresses.Sender:
        return addresses.sender(mime.read(self._raw[: mime.MAX_HEAD]), self._part)

    def borrows_identity(self) -> bool:
        """Whether it goes by the identity of a mail that it encloses, which anyone can arrange."""
        return delivery.to_learn(self._part) is not self._part


class Judge:
    """Judges by the store in `directory` as it is at each call. Threads may share one.

    While that store knows too little, a `shared` judge stands in for its model.
    A judge creates nothing, and opens nothing until it is asked.
    """

    def __init__(self, directory: PathLike | None = None, shared: Judge | None = None) -> None:
        self._view, self._shared = View(StoreDirectory(directory)), shared

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the store's files and its model. They are opened again when needed."""
        self._view.close()

    @property
    def nbytes(self) -> int:
        """Roughly the memory that the judge's own model takes at present."""
        return _MODEL_BYTES if self._view.loaded else 0

    @property
    def training_is_due(self) -> bool:
        """Whether the model that the judge holds needs full training."""
        current = self._view.loaded
        return current is not None and current.is_due()

    def verdict(self, raw: bytes) -> Verdict:
        """The mail's verdict. Never raises: whatever goes wrong makes the mail unsure."""
        return self._safely(raw, held_out=False)

    def verdicts(self, raws: Iterable[bytes]) -> list[Verdict]:
        """Each mail's `verdict`."""
        cases = ((self, raw) for raw in raws)
        batches = iter(lambda: list(islice(cases, _BATCH_MAILS)), [])
        return [verdict for batch in batches for verdict in judge_together(batch)]

    def held_out_verdicts(self, raws: Iterable[bytes]) -> list[Verdict]:
        """As `verdicts`, but mail that was learned from a folder is judged as if it were new."""
        return [self._safely(raw, held_out=True) for raw in raws]

    def grounds(self, raw: bytes) -> Grounds:
        """The mail's verdict, with the model. Raises if the store cannot be read."""
        with self._view.opened():
            current = self._view.model()
        model, cutoffs = (current.model, current.cutoffs) if current else (None, None)
        return Grounds(self.verdict(raw), message.parse(raw), model, cutoffs)

    def _safely(self, raw: bytes, held_out: bool, mail: _Mail | None = None) -> Verdict:
        if len(raw) > MAX_SCORED:
            return Verdict.unscored(f"the mail is larger than {MAX_SCORED >> 20} MiB")
        try:
            return self._verdict(mail or _Mail(raw), held_out)
        except Exception as error:  # noqa: BLE001  No fault of ours may stop a delivery.
            fallback = self._shared.verdict(raw) if self._shared else Verdict.unscored()
            return evolve(fallback, trouble=one_line(error) or type(error).__name__)

    def _verdict(self, mail: _Mail, held_out: bool = False) -> Verdict:
        standing, rule, stand_in = Standing(), None, self._shared
        with self._view.opened() as store:
            if store:
                standing = store.mails.standing(mail.identity)
                rule = None if store.senders.is_empty() else store.senders.rule_for(mail.sender())
                stand_in = stand_in if stand_in and not self._knows_enough(store) else None
        label = None if standing.aside else standing.label
        if not (stand_in or self._view.has_model) or (label == "ham" and mail.borrows_identity()):
            label = None
        if label and standing.correction:
            return Verdict.of_learned(label)
        if rule in (Rule.ALLOWED, Rule.BLOCKED):
            return Verdict.unscored().under(rule)
        if label and not held_out:
            return Verdict.of_learned(label).under(rule)
        if stand_in:
            verdict = stand_in._verdict(mail)
            if verdict != _UNTAUGHT or not self._view.has_model:
                return self._like_corrected(verdict, mail, after=0).under(rule)
        elif self._shared and (site_wide := self._shared._allowed_or_blocked(mail)):
            return Verdict.unscored().under(site_wide).under(rule)
        return self._scored(mail, standing.odds if label else None).under(rule)

    def _allowed_or_blocked(self, mail: _Mail) -> Rule | None:
        """Such a rule of a shared store holds also for users who do not need its model."""
        with suppress(OSError, IllegalArgumentException), self._view.opened() as store:
            if store and not store.senders.is_empty():
                rule = store.senders.rule_for(mail.sender())
                return rule if rule in (Rule.ALLOWED, Rule.BLOCKED) else None
        return None

    def _scored(self, mail: _Mail, held_out_odds: float | None) -> Verdict:
        current = self._view.model()
        if current is None:
            return _UNTAUGHT
        if held_out_odds is not None:
            return Verdict.of_odds(held_out_odds, current.cutoffs)
        if not (mail.scored and mail.scored[0] is current):
            mail.scored = current, log_odds(current.model.scores(mail.email()))
        verdict = Verdict.of_odds(mail.scored[1], current.cutoffs)
        return self._like_corrected(verdict, mail, after=current.through)

    def _like_corrected(self, verdict: Verdict, mail: _Mail, after: int) -> Verdict:
        """The verdict, unless a lookalike was corrected after the last change its model saw."""
        sketches = self._view.sketches(after, _LOOKALIKES)
        if sketches:
            from classifier.mail.lookalikes import Lookalikes

            label = Lookalikes(sketches).label_of(mail.email())
            if label and label != verdict.label:
                return Verdict.of_rule(label, "like_learned")
        return verdict

    def _knows_enough(self, store: Store) -> bool:
        return self._view.has_model and all(map(store.mails.has_at_least, ENOUGH, ENOUGH.values()))


def judge_together(cases: Sequence[tuple[Judge, bytes]]) -> list[Verdict]:
    """Each judge's `verdict` on its mail. A model scores several mails far quicker at once."""
    mails: list[_Mail | None] = [None] * len(cases)
    with suppress(Exception):  # Whatever fails here fails again below, for its own mail alone.
        groups: dict[int, tuple[Snapshot, list[_Mail]]] = {}
        for position, (judge, raw) in enumerate(cases):
            # The model that judged last time will most likely judge again.
            likely = judge._view.loaded or (judge._shared and judge._shared._view.loaded)
            if likely and len(raw) <= MAX_SCORED:
                mail = mails[position] = _Mail(raw)
                groups.setdefault(id(likely), (likely, []))[1].append(mail)
        for current, group in groups.values():
            scores = current.model.scores_many([mail.email() for mail in group])
            for mail, each in zip(group, scores, strict=True):
                mail.scored = current, log_odds(each)
    pairs = zip(cases, mails, strict=True)
    return [judge._safely(raw, False, mail) for (judge, raw), mail in pairs]
