"""Nothing lost and nothing left behind: forgetting, backups, owners, upgrades and locks."""

import json
import os
import shutil
import sqlite3
import stat
import subprocess
import tarfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from classifier.mail import Inbox, Judge, Verdict, judge, stamp
from classifier.mail.store import background, database, snapshot, training
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.stored_mail import to_stored
from classifier.readers import Record
from tests.mail.letters import Maildir, both, fork, letter, records, wait

SPAM = letter("spam", 900)
FORMATS = Path(__file__).parents[2] / "formats"
NOBODY = 65534


def verdict(store, raw, **options):
    with Judge(store, **options) as judging:
        return judging.verdict(raw)


def killed_at(step):
    """For `fork`: the process dies just before its `step`th SQL statement that is no query."""

    def prepare():
        connect, steps = sqlite3.connect, count(1)

        def trace(statement):
            if not statement.lstrip().startswith("SELECT") and next(steps) == step:
                os._exit(9)

        def traced(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_trace_callback(trace)
            return connection

        sqlite3.connect = traced

    return prepare


def weights(store):
    return (store / "model").read_bytes().split(b"\n", 2)[2]


def test_a_forget_that_is_killed_anywhere_is_finished_by_running_it_again(tmp_path, large):
    clean, full = tmp_path / "clean", tmp_path / "full"
    secret = Record("quokka.eml", "ham", letter("ham", 901, "quokka " * 20))
    Inbox(clean).learn(both(12))
    Inbox(full).learn(both(12))
    Inbox(full).learn([secret])
    (tmp_path / "in").write_bytes(secret.body)
    for step in range(1, 999, 3):
        store = shutil.copytree(full, tmp_path / f"store{step}")
        status = wait(
            fork("forget", "--store", store, stdin=tmp_path / "in", prepare=killed_at(step))
        )
        (store / ".model.new").write_text("quokka")
        Inbox(store).forget([secret])
        on_disk = b"".join(path.read_bytes() for path in store.iterdir())
        assert b"quokka" not in on_disk
        assert to_stored(secret.body).packed[:40] not in on_disk
        assert weights(store) == weights(clean)
        if status == 0:
            break
    assert step > 10


def test_a_released_store_stays_whole_wherever_its_migration_is_killed(tmp_path):
    names = json.loads((FORMATS / "store-1-identities.json").read_text())
    mails = {name: (FORMATS / "store-1-mail" / name).read_bytes() for name in names}
    formats = set()

    def rows(store):
        with closing(sqlite3.connect(store / "mail.db")) as opened:
            formats.update(opened.execute("PRAGMA user_version").fetchone())
            return opened.execute("SELECT * FROM mail").fetchall()

    for step in count(1):
        store = shutil.copytree(FORMATS / "store-1", tmp_path / f"store{step}")
        before = rows(store)
        words = "senders", "--block", "new.example", "--store", store
        with Judge(store) as judging:
            assert not judging.verdict(SPAM).trouble
            status = wait(fork(*words, prepare=killed_at(step)))
            assert rows(store) == before
            for name, raw in mails.items():
                assert judging.verdict(raw).tests == f"{name.split('-')[0].upper()},LEARNED"
            Inbox(store).set_senders(block=["new.example"])
            assert judging.verdict(b"From: a@new.example\n\nHi").tests == "SPAM,BLOCKED"
        if status == 0:
            break
    assert (formats, step > 12) == ({1, 2}, True)


def test_a_released_stores_correction_outlasts_its_folder_and_its_mail_can_be_audited(tmp_path):
    store = shutil.copytree(FORMATS / "store-1", tmp_path / "store")
    corrected = (FORMATS / "store-1-mail/ham-corrected.eml").read_bytes()
    assert all(doubt.probability > 0.5 for doubt in Inbox(store).doubts())
    assert snapshot.load(store / "model").trained_at
    Maildir(tmp_path / "Maildir").add(corrected, ".Junk")
    assert Inbox(store).learn_paths([tmp_path / "Maildir"]) == {"held": 1}


def test_an_account_that_is_killed_anywhere_is_learned_by_the_next_run(tmp_path):
    box = Maildir(tmp_path / "Maildir", hams=3, spams=3)
    Inbox(tmp_path / "start").learn_paths([box.path])
    box.move(min(box.path.glob("cur/*")), ".Junk")
    box.add(SPAM, ".Junk")
    for step in range(1, 999, 2):
        store = shutil.copytree(tmp_path / "start", tmp_path / f"store{step}")
        status = wait(fork("learn", box.path, "--store", store, prepare=killed_at(step)))
        Inbox(store).learn_paths([box.path])
        with database.reading(store / "mail.db") as opened:
            found = sorted((row.label, row.correction) for row in opened.mails.rows())
        assert found == [("ham", 0)] * 2 + [("spam", 0)] * 4 + [("spam", 1)]
        if status == 0:
            break
    assert step > 10


def test_a_backup_of_a_store_in_use_holds_the_latest_learning(run, store):
    with Judge(store) as judging, closing(sqlite3.connect(store / "mail.db")) as writer:
        judging.verdict(SPAM)
        Inbox(store).learn([Record("", "ham", SPAM)])
        Inbox(store).set_senders(allow=["a.example"])
        writer.executescript("BEGIN IMMEDIATE; DELETE FROM mail")
        for _ in range(2):
            run("backup", "copy.tar", "--store", store)
    assert stat.S_IMODE(os.stat("copy.tar").st_mode) == 0o600
    Path("restored").mkdir()
    subprocess.run(["tar", "-xf", "copy.tar", "-C", "restored"], check=True)
    assert verdict("restored", SPAM).tests == "HAM,LEARNED"
    assert Inbox("restored").status() == Inbox(store).status()
    assert not list(Path().glob(".*"))


def test_a_backup_replaces_nothing_but_a_backup(run, store):
    Path("notes").write_text("mine")
    with tarfile.open("other.tar", "w") as archive:
        archive.add("notes")
    for target in ("notes", "other.tar", ".", store / "mail.db", store / "copy"):
        run("backup", target, "--store", store, status=65)
    assert "no store" in run("backup", "copy", "--store", "none", status=65).stderr
    assert Path("notes").read_text() == "mine"
    assert "/dev/stdout" in run("backup", "-", "--store", store, status=64).stderr


def test_what_root_writes_belongs_to_the_stores_owner(tmp_path, monkeypatch):
    owners = []
    if os.geteuid() == 0:
        os.chown(tmp_path, NOBODY, NOBODY)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: 0)
    chown = os.fchown
    monkeypatch.setattr(os, "fchown", lambda *given: owners.append(given[1]) or chown(*given))
    Inbox(tmp_path).learn(both(2))
    Inbox(tmp_path).rebuild()
    assert owners == [tmp_path.stat().st_uid] * 4  # The lock, the database, and two models.
    assert {path.stat().st_uid for path in tmp_path.iterdir()} == set(owners)


def test_filter_creates_no_database_where_it_is_missing(run, store):
    for path in store.glob("mail.db*"):
        path.unlink()
    result = run("filter", "--store", store, input=SPAM)
    assert "tests=UNSURE" in result.stdout
    assert "mail.db: this file is missing" in result.stderr
    assert not list(store.glob("mail.db*"))
    run("learn", "--spam", "--store", store, input=SPAM)


@pytest.mark.parametrize("spoil", [lambda lock: lock.write_text("junk" * 99), Path.mkdir])
def test_a_bad_lock_file_is_named_and_the_database_is_not_blamed(run, store, spoil):
    (store / "lock").unlink()
    spoil(store / "lock")
    said = run("rebuild", "--store", store, status=75).stderr
    assert f"{store / 'lock'}: cannot use this lock" in said
    assert "mail.db" not in said


@pytest.mark.parametrize("refusals", [3, 999])
def test_learn_succeeds_where_an_open_model_cannot_be_replaced(
    run, store, monkeypatch, started, refusals
):
    replace, attempts = os.replace, count(1)

    def as_on_windows(draft, path):
        if next(attempts) <= refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", as_on_windows)
    monkeypatch.setattr(snapshot, "_REPLACE_PAUSE_SECONDS", 0)
    run("learn", "--ham", "--store", store, input=SPAM)
    assert verdict(store, SPAM).tests == "HAM,LEARNED"
    is_replaced = snapshot.load(store / "model").through == 121
    assert (is_replaced, len(started)) == ((True, 0) if refusals == 3 else (False, 1))


@pytest.mark.parametrize("command", [["learn", "--spam"], ["filter"]])
def test_due_training_happens_by_itself_after_the_command_has_ended(
    executable, tmp_path, monkeypatch, command
):
    store = tmp_path / "store"
    Inbox(store).learn(both(160))
    with monkeypatch.context() as patched:
        patched.setattr(background, "start", lambda directory: None)
        Inbox(store).correct([letter("ham", n) for n in range(200, 240)], "ham")
    (tmp_path / "models.py").write_text("raise SystemExit")
    words = [executable, *command, "--store", "store"]
    subprocess.run(words, input=SPAM, capture_output=True, check=True, env={}, cwd=tmp_path)
    deadline = time.monotonic() + 100
    while (store / "training").exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert snapshot.load(store / "model").trained >= 360


def test_background_training_is_not_tried_again_at_once(store, monkeypatch):
    tried = []

    def fail(*arguments, **options):
        tried.append(arguments)
        raise OSError("no more processes")

    monkeypatch.setattr(subprocess, "Popen", fail)
    for _ in range(3):
        Inbox(store).train_in_background()
    os.utime(store / "training", (1e9, 1e9))
    Inbox(store).train_in_background()
    assert len(tried) == 2


def test_background_training_in_capped_memory_uses_as_much_mail_as_fits(
    tmp_path, large, monkeypatch
):
    Inbox(tmp_path).learn(both(5))
    Inbox(tmp_path).learn(both(60), train=False)
    fit = training.fitting.fit

    def capped(data, *rest):
        if len(data) > 70:
            raise MemoryError
        return fit(data, *rest)

    monkeypatch.setattr(training.fitting, "fit", capped)
    background.train(StoreDirectory(tmp_path))
    current = snapshot.load(tmp_path / "model")
    assert (current.trained, current.is_due()) == (60, True)


def test_a_model_that_has_changed_is_due_after_a_week(store, large, monkeypatch):
    Inbox(store).learn(records("ham", [100, 101]))
    assert snapshot.load(store / "model").trained == 120
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    Inbox(store).train()
    assert snapshot.load(store / "model").trained == 122


def test_a_shared_model_judges_until_the_users_store_knows_enough(trained, tmp_path, monkeypatch):
    own, next_one = tmp_path / "own", SPAM.replace(b"Message-ID: <", b"Message-ID: <2")
    with Judge(trained) as shared:
        assert verdict(own, SPAM, shared=shared) == shared.verdict(SPAM)
        assert not own.exists()
        Inbox(own).correct([SPAM], "ham", train=False)
        assert verdict(own, SPAM, shared=shared).tests == "HAM,LEARNED"
        assert verdict(own, next_one, shared=shared).tests == "HAM,LIKE_LEARNED"
        contrary = [Record("", "ham" if r.label == "spam" else "spam", r.body) for r in both(30)]
        Inbox(own).learn(contrary)
        assert verdict(own, letter("ham", 900), shared=shared).label == "ham"
        monkeypatch.setattr(judge, "ENOUGH", {"ham": 30, "spam": 30})
        assert verdict(own, letter("ham", 900), shared=shared).label == "spam"
        (own / "mail.db").write_text("junk" * 999)
        fallback = verdict(own, letter("ham", 900), shared=shared)
    assert (fallback.label, "damaged" in fallback.trouble) == ("ham", True)


@pytest.mark.parametrize(
    "raw",
    [
        b"Subject: a\n\r\nX-Spam-Flag: YES\n\nText\n",
        b"Subject: a\r\n\r\nX-Spam-Flag: YES\n\nText\n",
        b"\r\nX-Spam-Flag: YES\n\nText\n",
        b"Subject: a\rX-Spam-Flag: YES\nTo: b\n\nText\n",
        b"Subject: a\n\rX-Spam-Flag: YES\nTo: b\n\nText\n",
        b"Subject: a\n\r\r\nX-Spam-Flag: YES\n\nText\n",
        b"Subject: a\r\nTo: b\rX-Spam-Flag: YES\r\n\r\nText\r\n",
    ],
)
def test_no_line_end_lets_a_forged_flag_through_to_procmail(raw, program, tmp_path):
    stamped = stamp(raw, Verdict.unscored())
    assert b"Flag" not in stamped
    assert stamped.rstrip().endswith(b"Text")
    (tmp_path / "rc").write_text(f"MAILDIR={tmp_path}\n:0\n* ^X-Spam-Flag: YES\njunk\n:0\ninbox\n")
    subprocess.run([program("procmail"), "-m", tmp_path / "rc"], input=stamped, check=True)
    assert (tmp_path / "inbox").exists()
