"""Keeping a store's model up to date, in the time that a mail program allows."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from attrs import evolve

from classifier import bulk, registry
from classifier.errors import IllegalArgumentException
from classifier.learner import Learner
from classifier.mail import cutoffs, snapshot
from classifier.mail.snapshot import Snapshot
from classifier.mail.store import LABELS

if TYPE_CHECKING:
    from classifier.mail.place import Place
    from classifier.mail.store import Store
    from classifier.parallel import Workers

# A store this small is trained afresh at every change, in a fraction of a second.
SMALL = 300
# This many mails train in about two seconds, well within the ten that Dovecot allows.
AFFORDABLE = 3000
# A model is due for full training once this share of its mail has changed.
_DUE = 0.2
# Stored mails of each label that are learned again beside new ones, so the model keeps its balance.
_REPLAY = 50
# Waiting for another learner is a courtesy: it looks for further changes when it has finished.
_PATIENCE = 1.0
_ROUNDS = 3
_REBUILD_PATIENCE = 3600.0


def is_due(current: Snapshot, further: int = 0) -> bool:
    """Whether so much has changed since full training that the cut-offs are out of date."""
    return current.patched + further >= _DUE * current.trained


class Trainer:
    """Writes the model of an open store."""

    def __init__(self, place: Place, store: Store, workers: Workers | None = None) -> None:
        self._place, self._store, self._workers = place, store, workers

    def refresh(self, brought: int, forgetting: bool = False) -> None:
        """Bring the model up to date, with an effort in proportion to the mails just brought.

        Only full training takes a mail out of the model, so `forgetting` waits and does more.
        """
        patience = _REBUILD_PATIENCE if forgetting else _PATIENCE
        affordable = max(AFFORDABLE, brought + round(brought / _DUE))
        for _ in range(_ROUNDS):
            with self._place.turn(patience) as ours:
                if not ours:
                    return
                changes = self._store.changes()
                self._update(changes, affordable, forgetting)
            if self._store.changes() == changes:
                return
            affordable = AFFORDABLE

    def rebuild(self) -> None:
        """Train on every stored mail. Raises OSError if another process never stops training."""
        with self._place.turn(_REBUILD_PATIENCE) as ours:
            if not ours:
                raise OSError(f"{self._place.directory}: another process is training; try later")
            changes = self._store.changes()
            self._train(changes, self._store.serials())
        if self._store.changes() != changes:
            self.refresh(0)

    def _update(self, changes: int, affordable: int, forgetting: bool) -> None:
        counts = self._store.counts()
        current = None
        with suppress(IllegalArgumentException):
            current = snapshot.load(self._place.model)
        if current is None or current.through > changes or len(counts) < len(LABELS):
            # After an upgrade, a large store filters by a sample until it is rebuilt.
            each = affordable if counts.total() <= affordable else affordable // len(LABELS)
            sample = {serial for label in LABELS for serial in self._store.sample(label, each, 0)}
            self._train(changes, [serial for serial in self._store.serials() if serial in sample])
            return
        behind = changes - current.through
        due = is_due(current, behind) and counts.total() <= affordable
        cheap = counts.total() <= AFFORDABLE if forgetting else behind and counts.total() <= SMALL
        if due or cheap:
            self._train(changes, self._store.serials())
        elif behind:
            self._patch(current, changes, affordable // 2)

    def _train(self, changes: int, serials: list[int]) -> None:
        cls = registry.get(snapshot.CLASSIFIER)
        data, labels = bulk.examples(self._store.records(serials), self._workers, cls)
        if len(set(labels)) < len(LABELS):
            self._place.model.unlink(missing_ok=True)
            return
        model = cls(data, labels)  # type: ignore[call-arg]
        chosen = cutoffs.choose(cast(Learner, model).held_out_scores(), labels)
        left_out = max(self._store.counts().total() - len(labels), 0)
        Snapshot(model, chosen, changes, len(labels), left_out).save(self._place.model)

    def _patch(self, current: Snapshot, changes: int, most: int) -> None:
        """Learn the mails that the model has not seen. Any beyond `most` wait for the next time."""
        new = [s for s in self._store.serials_after(current.through) if s <= changes]
        if len(new) > most:
            new, changes = new[:most], new[most - 1]
        if new:
            replay = {s for label in LABELS for s in self._store.sample(label, _REPLAY, changes)}
            records = self._store.records(sorted({*replay, *new}))
            cast(Learner, current.model).learn(*bulk.examples(records, self._workers))
        patched = current.patched + changes - current.through
        evolve(current, through=changes, patched=patched).save(self._place.model)
