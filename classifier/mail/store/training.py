"""Keeping a store's model up to date, in the time that a mail program allows."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from attrs import evolve

from classifier import bulk, registry
from classifier.errors import IllegalArgumentException
from classifier.incremental import IncrementalClassifier
from classifier.mail.store import cutoffs, snapshot
from classifier.mail.store.database import LABELS
from classifier.mail.store.snapshot import Snapshot

if TYPE_CHECKING:
    from classifier.mail.store.database import Store
    from classifier.mail.store.directory import StoreDirectory
    from classifier.parallel import Workers

# A store of this many mails is trained afresh at every change, in a fraction of a second.
ALWAYS_RETRAIN_MAILS = 300
# This many mails train in about two seconds, well within the ten that Dovecot allows.
QUICK_TRAINING_MAILS = 3000
# A model is due for full training once this share of its mail has changed.
_DUE_SHARE = 0.2
# Stored mails of each label that are learned again beside new ones, so the model keeps its balance.
_REPLAY_MAILS = 50
# Short, because the lock's holder will pick up our mail.
_LOCK_TIMEOUT_SECONDS = 1.0
# Updates in a row, for mail that others store meanwhile. The next learner takes up the rest.
_MAX_ROUNDS = 3
# Far longer than training on the largest store takes.
_REBUILD_TIMEOUT_SECONDS = 3600.0


def is_due(current: Snapshot, further: int = 0) -> bool:
    """Whether so much has changed since full training that the cut-offs are out of date."""
    return current.patched + further >= _DUE_SHARE * current.trained


class Trainer:
    """Writes the model of an open store."""

    def __init__(
        self, directory: StoreDirectory, store: Store, workers: Workers | None = None
    ) -> None:
        self._directory, self._store, self._workers = directory, store, workers

    def refresh(self, brought: int, forgetting: bool = False) -> None:
        """Bring the model up to date, with an effort in proportion to the mails just brought.

        Only full training takes a mail out of the model, so `forgetting` waits and does more.
        """
        timeout = _REBUILD_TIMEOUT_SECONDS if forgetting else _LOCK_TIMEOUT_SECONDS
        budget = max(QUICK_TRAINING_MAILS, brought + round(brought / _DUE_SHARE))
        for _ in range(_MAX_ROUNDS):
            with self._directory.training_lock(timeout) as locked:
                if not locked:
                    return
                changes = self._store.changes()
                self._update(changes, budget, forgetting)
            if self._store.changes() == changes:
                return
            budget = QUICK_TRAINING_MAILS

    def rebuild(self) -> None:
        """Train on every stored mail. Raises OSError if another process never stops training."""
        with self._directory.training_lock(_REBUILD_TIMEOUT_SECONDS) as locked:
            if not locked:
                raise OSError(f"{self._directory.path}: another process is training; try later")
            changes = self._store.changes()
            self._train(changes, self._store.serials())
        if self._store.changes() != changes:
            self.refresh(0)

    def _update(self, changes: int, budget: int, forgetting: bool) -> None:
        counts = self._store.counts()
        current = None
        with suppress(IllegalArgumentException):
            current = snapshot.load(self._directory.model)
        if current is None or current.through > changes or len(counts) < len(LABELS):
            # After an upgrade, a large store filters by a sample until it is rebuilt.
            each = budget if counts.total() <= budget else budget // len(LABELS)
            sample = {serial for label in LABELS for serial in self._store.sample(label, each, 0)}
            self._train(changes, [serial for serial in self._store.serials() if serial in sample])
            return
        behind = changes - current.through
        due = is_due(current, behind) and counts.total() <= budget
        cheap = (
            counts.total() <= QUICK_TRAINING_MAILS
            if forgetting
            else behind and counts.total() <= ALWAYS_RETRAIN_MAILS
        )
        if due or cheap:
            self._train(changes, self._store.serials())
        elif behind:
            self._patch(current, changes, budget // 2)

    def _train(self, changes: int, serials: list[int]) -> None:
        cls = registry.get(snapshot.CLASSIFIER)
        data, labels = bulk.examples(self._store.records(serials), self._workers, cls)
        if len(set(labels)) < len(LABELS):
            self._directory.model.unlink(missing_ok=True)
            return
        model = cls(data, labels)  # type: ignore[call-arg]
        chosen = cutoffs.choose(cast(IncrementalClassifier, model).held_out_scores(), labels)
        left_out = max(self._store.counts().total() - len(labels), 0)
        Snapshot(model, chosen, changes, len(labels), left_out).save(self._directory.model)

    def _patch(self, current: Snapshot, changes: int, most: int) -> None:
        """Learn the mails that the model has not seen. Any beyond `most` wait for the next time."""
        new = [s for s in self._store.serials_after(current.through) if s <= changes]
        if len(new) > most:
            new, changes = new[:most], new[most - 1]
        if new:
            replay = {
                s for label in LABELS for s in self._store.sample(label, _REPLAY_MAILS, changes)
            }
            records = self._store.records(sorted({*replay, *new}))
            cast(IncrementalClassifier, current.model).learn(*bulk.examples(records, self._workers))
        patched = current.patched + changes - current.through
        evolve(current, through=changes, patched=patched).save(self._directory.model)
