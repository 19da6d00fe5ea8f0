"""Keeping a store's model up to date: by a quick update, or by full training when that is due."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from attrs import evolve

from classifier import bulk, registry
from classifier.errors import IllegalArgumentException
from classifier.incremental import IncrementalClassifier
from classifier.mail.store import fitting, selection, snapshot
from classifier.mail.store.snapshot import Snapshot
from classifier.mail.store.standing import LABELS, TRAINABLE, Aside
from classifier.thresholds import log_odds

if TYPE_CHECKING:
    from classifier.mail.store.database import Store
    from classifier.mail.store.directory import StoreDirectory
    from classifier.mail.store.mails import Row
    from classifier.parallel import Workers

#: The store's settings: its strictness, and the last change at which a mail was forgotten.
MAX_HAM_LOST, ERASED = "max_ham_lost", "erased"

# Mails that train within a second and in little memory. No more are read for a caller in a hurry,
# and a store of no more is trained afresh at every change.
QUICK_MAILS = 300
# Stored mails of each label that are learned again beside new ones, so the model keeps its balance.
_REPLAY_MAILS = 50
# Short, because the lock's holder will pick up our mail.
_LOCK_TIMEOUT_SECONDS = 1.0
# Updates in a row, for mail that others store meanwhile. The next learner takes up the rest.
_MAX_ROUNDS = 3
# Far longer than training on the largest store takes.
_REBUILD_TIMEOUT_SECONDS = 3600.0


class Trainer:
    """Writes the model of an open store."""

    def __init__(
        self, directory: StoreDirectory, store: Store, workers: Workers | None = None
    ) -> None:
        self._directory, self._store, self._workers = directory, store, workers

    def refresh(self, most: int | None = None) -> bool:
        """Bring the model up to date, reading no more than `most` mails at a time.

        Returns whether work is left that this did not allow. Leaves all to any other trainer.
        """
        is_left = False
        for _ in range(_MAX_ROUNDS):
            with self._directory.training_lock(_LOCK_TIMEOUT_SECONDS) as locked:
                if not locked:
                    return False
                changes = self._store.mails.changes()
                try:
                    is_left = self._update(changes, most)
                except snapshot.ModelInUseError:
                    return True
            if self._store.mails.changes() == changes:
                break
        return is_left

    def rebuild(self) -> None:
        """Train on every stored mail. Raises OSError if another process never stops training."""
        with self._lock_patiently():
            changes = self._store.mails.changes()
            self._train(changes, self._store.mails.rows())
        if self._store.mails.changes() != changes:
            self.refresh()

    def finish_forgetting(self) -> None:
        """Return only when the model holds nothing of any forgotten mail."""
        with self._lock_patiently():
            if self._holds_forgotten(self._current()):
                self._train(self._store.mails.changes(), self._store.mails.rows())

    @contextmanager
    def _lock_patiently(self) -> Iterator[None]:
        with self._directory.training_lock(_REBUILD_TIMEOUT_SECONDS) as locked:
            if not locked:
                raise OSError(f"{self._directory.path}: another process is training; try later")
            yield

    def _current(self) -> Snapshot | None:
        """The model, unless it is missing, unreadable, or newer than a restored database."""
        with suppress(IllegalArgumentException, PermissionError):
            current = snapshot.load(self._directory.model)
            if current and current.through <= self._store.mails.changes():
                return current
        return None

    def _holds_forgotten(self, current: Snapshot | None) -> bool:
        return (self._store.setting(ERASED) or 0) > (current.trained_through if current else 0)

    def _update(self, changes: int, most: int | None) -> bool:
        counts, current = self._store.mails.evidence(), self._current()
        if len(counts) < len(LABELS):
            self._directory.model.unlink(missing_ok=True)
            return False
        total, behind = counts.total(), changes - (current.through if current else 0)
        is_due = (
            current is None
            or current.is_due(behind)
            or self._holds_forgotten(current)
            or (behind > 0 and total <= QUICK_MAILS)
        )
        if is_due and (most is None or total <= most):
            self._train(changes, self._store.mails.rows())
            return False
        if most and is_due and (current is None or 2 * current.trained <= most):
            # A sample of a large store filters better than a far smaller model, or none.
            each = most // len(LABELS)
            sample = [row for x in LABELS for row in self._store.mails.sample(x, each, 0)]
            if current is None or len(sample) > current.trained:
                self._train(changes, sample, left_out=total - len(sample))
                return True
        assert current is not None
        return (behind > 0 and self._patch(current, changes, most or behind)) or is_due

    def _train(self, changes: int, rows: list[Row], left_out: int = 0) -> None:
        if current := self._current():
            # New mail needs the old model's opinion, since new spams would vouch for each other.
            scored = self._score(current, [row for row in rows if row.delivered or row.aside])
            rows = list(({r.serial: r for r in rows} | {r.serial: r for r in scored}).values())
        offered = [row for row in rows if row.aside in (Aside.NO, Aside.DOUBTED)]
        data, rows_read = self._prepared(selection.in_proportion(offered))
        labels = [row.label for row in rows_read]
        if len(set(labels)) < len(LABELS):
            self._directory.model.unlink(missing_ok=True)
            return
        corrections = {position for position, row in enumerate(rows_read) if row.correction}
        fit = fitting.fit(data, labels, corrections, self._store.setting(MAX_HAM_LOST))
        with self._store.transaction():
            self._store.mails.score(
                (row, fit.odds[position], Aside.DOUBTED if position in fit.doubted else Aside.NO)
                for position, row in enumerate(rows_read)
            )
        trained = Snapshot(
            fit.model, fit.cutoffs, changes, len(offered), left_out, changes, int(time.time())
        )
        self._score(trained, [r for r in rows if r.aside not in TRAINABLE and r.odds is None])
        trained.save(self._directory.model)

    def _patch(self, current: Snapshot, changes: int, most: int) -> bool:
        """Learn the mails that the model has not seen. Returns whether any beyond `most` wait."""
        rows = self._store.mails.changed(current.through, changes, most)
        through = rows[-1].serial if len(rows) == most else changes
        scored = self._score(current, rows)
        if new := [row for row in scored if not row.aside and not selection.is_plain_ham(row)]:
            replay = [
                r for x in LABELS for r in self._store.mails.sample(x, _REPLAY_MAILS, through)
            ]
            data, read = self._prepared({r.identity: r for r in sorted(replay + new)}.values())
            cast(IncrementalClassifier, current.model).learn(data, [row.label for row in read])
        patched = current.patched + through - current.through
        evolve(current, through=through, patched=patched).save(self._directory.model)
        return through < changes

    def _score(self, current: Snapshot, rows: list[Row]) -> list[Row]:
        """Keep the model's odds for mails that it has not learned, and set suspects aside."""
        unscored: list[Row] = []
        records = self._store.mails.records((row for row in rows if row.odds is None), unscored)
        answers = [log_odds(each.scores) for each in bulk.predict(current.model, records)]
        known = {row: row.odds for row in rows if row.odds is not None}
        known |= zip(unscored, answers, strict=True)
        scored = [
            (row, odds, selection.aside(row, odds, current.trained)) for row, odds in known.items()
        ]
        with self._store.transaction():
            self._store.mails.score(scored)
        return [row._replace(odds=odds, aside=aside) for row, odds, aside in scored]

    def _prepared(self, rows: Iterable[Row]) -> tuple[list[Any], list[Row]]:
        """The mails that are still there, ready for the model, and their rows."""
        present: list[Row] = []
        records = self._store.mails.records(rows, present)
        return bulk.examples(records, self._workers, registry.get(snapshot.CLASSIFIER))[0], present
