"""Slips and odd inputs that must cost no file, no mail and no label."""

import threading
import time
from pathlib import Path

import pytest

from classifier.mail import Inbox, Judge, load_model
from classifier.mail.store import training
from classifier.mail.store.directory import StoreDirectory
from classifier.readers import Record

LUNCH = b"Subject: Caf\xe9\n\nAt the caf\xe9?\n"


def mbox(*mails):
    return b"".join(b"From - Mon Jan  1 00:00:00 2024\n%s\n" % mail for mail in mails)


def counts():
    status = Inbox("store").status()
    return status.ham, status.spam


@pytest.mark.parametrize(("name", "status"), [("model", 65), ("lock", 65), ("mail.newsletter", 0)])
def test_a_new_store_destroys_no_file_in_its_directory(run, name, status):
    Path(name).write_text("mine")
    run("learn", "--ham", "--store", ".", input=LUNCH, status=status)
    assert Path(name).read_text() == "mine"


def test_a_file_or_an_empty_database_is_no_store(run):
    Path("mail.db").touch()
    assert "is a directory" in run("status", "--store", "mail.db", status=65).stderr
    assert "damaged" in run("status", "--store", ".", status=65).stderr


@pytest.mark.parametrize("appended", [b"", b"\n"])
def test_a_mail_with_carriage_returns_for_line_ends_keeps_its_body(run, appended):
    rest = b"Subject: a\r\rX-Spam-Flag: in the body\r" + appended
    printed = run("filter", "--store", "store", input=b"X-Spam-Flag: NO\r" + rest).stdout_bytes
    assert printed.startswith(b"X-Spam-Status: No")
    assert printed.endswith(b"X-Spam-Level: \r" + rest)


def test_a_mail_is_the_same_by_path_and_on_standard_input(run):
    Path("saved").write_bytes(LUNCH)
    run("learn", "--ham", "--store", "store", input=LUNCH)
    run("learn", "--spam", "--store", "store", "saved")
    assert counts() == (0, 1)


def test_an_account_folder_gives_only_its_wanted_mail_as_ham(run):
    Path("account").mkdir()
    for name in "INBOX", "Junk", "Sent Mail":
        Path("account", name).write_bytes(mbox(b"Subject: %s\n\nText\n" % name.encode()))
    Path("account/Archive").touch()
    Path("account/msgFilterRules.dat").write_text("version=9")
    assert "left out Junk, Sent Mail" in run("learn", "--ham", "--store", "store", "account").stderr
    assert counts() == (1, 0)


def test_no_flag_turns_a_takeouts_inbox_into_spam_or_its_spam_into_ham(run):
    mails = (
        b"X-Gmail-Labels: %s\nSubject: %s\n\nText\n" % (n, n) for n in (b"Inbox", b"Spam", b"Ads")
    )
    Path("all.mbox").write_bytes(mbox(*mails))
    run("learn", "--spam-label", "Ads", "--store", "store", "all.mbox")
    run("learn", "--spam", "--store", "store", "all.mbox")
    assert counts() == (1, 2)


def test_prose_with_a_date_does_not_split_a_mail(run):
    prose = b"Subject: a\n\nAgenda\n\nFrom 10:00 on Jan 5 2024 we are closed.\nNote: bring keys\n"
    Path("box").write_bytes(mbox(prose))
    run("learn", "--ham", "--store", "store", "box")
    assert counts() == (1, 0)


def test_an_mbox_on_standard_input_is_pointed_out(run):
    result = run("learn", "--ham", "--store", "store", input=mbox(LUNCH, LUNCH))
    assert "give - as the PATH" in result.stderr


def test_the_mail_just_learned_is_never_the_one_dropped(tmp_path):
    inbox = Inbox(tmp_path, max_mails=3)
    old = b"Date: Mon, 1 Jan 2001 00:00:00 +0000\n\nold"
    for label, raw in [("ham", LUNCH), ("spam", b"\none"), ("spam", b"\ntwo"), ("spam", old)]:
        inbox.learn([Record("", label, raw)])
    with Judge(tmp_path) as judge:
        assert judge.verdict(old).learned


def test_forgetting_waits_for_another_trainer(store, monkeypatch):
    monkeypatch.setattr(training, "_LOCK_TIMEOUT_SECONDS", 0.01)
    before = load_model(store).most_telling()
    secrets = [Record("", "ham", b"Subject: %d\n\nmy quokka diagnosis" % n) for n in range(12)]
    Inbox(store).learn(secrets)
    assert load_model(store).most_telling() != before
    with StoreDirectory(store).training_lock(1):
        forgetter = threading.Thread(target=Inbox(store).forget, args=[secrets])
        forgetter.start()
        time.sleep(0.3)
    forgetter.join()
    assert load_model(store).most_telling() == before
