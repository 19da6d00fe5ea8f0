"""Giving verdicts from a store, without ever waiting for those who write to it."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from typing import NamedTuple, Self

from attrs import evolve

from classifier.core.base import Classifier
from classifier.core.email import Email
from classifier.errors import IllegalArgumentException, one_line
from classifier.files import PathLike
from classifier.mail.store import addresses, database, snapshot
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.senders import Rule
from classifier.mail.store.snapshot import Snapshot
from classifier.mail.store.standing import Standing
from classifier.mail.store.stored_mail import identity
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
# About what a loaded model takes, in bytes.
_MODEL_BYTES = 6_000_000
_UNTAUGHT = "the store has not yet learned both ham and spam"


class Explanation(NamedTuple):
    """A mail's verdict, with what the model makes of it."""

    verdict: Verdict
    email: Email
    #: The store's model and its log odds from which mail is spam, unless it has none yet.
    model: Classifier | None
    cutoff: float | None


class Judge:
    """Judges by the store in `directory` as it is at each call. Threads may share one.

    While that store knows too little, the model of a `shared` judge stands in for its own.
    A judge creates nothing, and opens nothing until it is asked.
    """

    def __init__(self, directory: PathLike | None = None, shared: Judge | None = None) -> None:
        self._directory, self._shared = StoreDirectory(directory), shared
        self._lock = threading.Lock()
        self._versions: object = None
        self._snapshot: Snapshot | None = None
        self._store: database.Store | None = None
        self._knows_enough: bool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the store's files and its model. They are opened again when needed."""
        with self._lock:
            self._disconnect()

    @property
    def nbytes(self) -> int:
        """Roughly the memory that the judge's own model takes at present."""
        return _MODEL_BYTES if self._snapshot else 0

    @property
    def training_is_due(self) -> bool:
        """Whether the model that gave the last verdict needs full training."""
        current = self._snapshot
        return current is not None and current.is_due()

    def verdict(self, raw: bytes) -> Verdict:
        """The mail's verdict. Never raises: whatever goes wrong makes the mail unsure."""
        return self._safely(raw, held_out=False)

    def verdicts(self, raws: Iterable[bytes]) -> list[Verdict]:
        """Each mail's `verdict`."""
        return [self.verdict(raw) for raw in raws]

    def held_out_verdicts(self, raws: Iterable[bytes]) -> list[Verdict]:
        """As `verdicts`, but mail that was learned from a folder is judged as if it were new."""
        return [self._safely(raw, held_out=True) for raw in raws]

    def explain(self, raw: bytes) -> Explanation:
        """The mail's verdict and its grounds. Raises if the model cannot be read."""
        with self._lock, database.explained(self._directory.database):
            current = self._model() if self._open() else None
        model, cutoff = (current.model, current.cutoffs.spam) if current else (None, None)
        return Explanation(self.verdict(raw), message.parse(raw), model, cutoff)

    def _safely(self, raw: bytes, held_out: bool) -> Verdict:
        if len(raw) > MAX_SCORED:
            return Verdict.unscored(f"the mail is larger than {MAX_SCORED >> 20} MiB")
        try:
            return self._verdict(raw, held_out)
        except Exception as error:  # noqa: BLE001  No fault of ours may stop a delivery.
            fallback = self._shared.verdict(raw) if self._shared else Verdict.unscored()
            return evolve(fallback, trouble=one_line(error) or type(error).__name__)

    def _verdict(self, raw: bytes, held_out: bool) -> Verdict:
        """A correction comes first, then the sender's rule, the mail's own label, and the model."""
        with self._lock, database.explained(self._directory.database):
            store = self._open()
        if store is None:
            return self._shared.verdict(raw) if self._shared else Verdict.unscored(_UNTAUGHT)
        mail = delivery.original(raw)
        key = identity(mail)
        with self._lock, database.explained(self._directory.database):
            store = self._store or self._open() or store
            standing = store.mails.standing(key)
            rule = None if store.senders.is_empty() else _rule(store, raw, mail)
            stand_in = self._stand_in(store)
            sketches = store.mails.sketches(_LOOKALIKES) if stand_in else []
            has_model = bool(stand_in) or self._directory.model.exists()
        if not has_model or (standing.label == "ham" and delivery.to_learn(mail) is not mail):
            # Anyone can wrap their text around a known ham, and so take on its identity.
            standing = Standing()
        if standing.label and standing.correction:
            return Verdict.of_learned(standing.label)
        if rule in (Rule.ALLOWED, Rule.BLOCKED):
            return Verdict.unscored().under(rule)
        if standing.label and not standing.aside and not held_out:
            return Verdict.of_learned(standing.label).under(rule)
        if stand_in:
            verdict = stand_in.verdict(raw)
            if not verdict.trouble or not self._directory.model.exists():
                return _like_corrected(verdict, sketches, mail).under(rule)
        return self._scored(mail, standing).under(rule)

    def _scored(self, mail: mime.Part, standing: Standing) -> Verdict:
        with self._lock:
            current = self._model()
        if current is None:
            return Verdict.unscored(_UNTAUGHT)
        if standing.label and not standing.aside and standing.odds is not None:
            return Verdict.of_odds(standing.odds, current.cutoffs)
        odds = log_odds(current.model.scores(message.as_email(mail)))
        return Verdict.of_odds(odds, current.cutoffs)

    def _stand_in(self, store: database.Store) -> Judge | None:
        """The shared judge, if there is one and this store knows too little."""
        if self._shared is None:
            return None
        if self._knows_enough is None:
            self._knows_enough = self._directory.model.exists() and all(
                store.mails.has_at_least(label, count) for label, count in ENOUGH.items()
            )
        return None if self._knows_enough else self._shared

    def _open(self) -> database.Store | None:
        """The database, opened anew if it or the model has been replaced. None if there is none."""
        model, mails = _stat(self._directory.model), _stat(self._directory.database)
        versions = (
            model and (model.st_ino, model.st_mtime_ns, model.st_size),
            mails and mails.st_ino,
        )
        if versions != self._versions:
            self._disconnect()
            self._versions = versions
        if model and not mails:
            raise IllegalArgumentException(
                f"{self._directory.database}: this file is missing; restore it, or learn again"
            )
        if mails and not self._store:
            self._store = database.connect(self._directory.database)
        return self._store

    def _model(self) -> Snapshot | None:
        self._snapshot = self._snapshot or snapshot.load(self._directory.model)
        return self._snapshot

    def _disconnect(self) -> None:
        if self._store:
            self._store.close()
        self._store = self._snapshot = self._knows_enough = None


def _rule(store: database.Store, raw: bytes, mail: mime.Part) -> Rule | None:
    arrived = mime.read(raw[: mime.MAX_HEAD])
    return store.senders.rule_for(addresses.sender(arrived, mail))


def _like_corrected(
    verdict: Verdict, sketches: list[tuple[str, bytes]], mail: mime.Part
) -> Verdict:
    """The verdict, unless the mail resembles a correction that says otherwise."""
    from classifier.mail.lookalikes import Lookalikes

    label = Lookalikes(sketches).label_of(message.as_email(mail)) if sketches else None
    return Verdict.of_rule(label, "like_learned") if label and label != verdict.label else verdict


def _stat(path: PathLike) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None
