"""Learning from folders as people keep them, night after night."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from classifier import IllegalArgumentException
from classifier.mail import Inbox, Judge, Verdict, stamp
from classifier.mail.store import selection, training
from classifier.readers import Record
from classifier.readers.mailboxes import accounts
from tests.mail.letters import Maildir, letter, records

HAM, SPAM = letter("ham", 900), letter("spam", 900)
# Half of its words are ham's and half are spam's.
MIXED = letter("ham", 901, letter("spam", 901).decode().rpartition("\n\n")[2])
FLAGGED, PASSED = Verdict("spam", 9.0), Verdict("unsure", 3.0)


def verdict(raw):
    with Judge("store") as judge:
        return judge.verdict(raw).tests


def counts():
    status = Inbox("store").status()
    return status.ham, status.spam


def aside():
    return {why: count for why, count in Inbox("store").status().set_aside.items() if count}


@pytest.fixture
def box(run):
    return Maildir("Maildir", hams=30, spams=30)


@pytest.fixture
def learn(run):
    return lambda *words, **options: run("learn", "--store", "store", *words, **options)


@pytest.fixture(params=["account", "ham first", "spam first"])
def night(request, box, learn):
    """A nightly run, in each of the ways to write it. It has run once."""
    flagged = [("--ham", "Maildir"), ("--spam", "Maildir/.Junk")]
    commands = {"account": [("Maildir",)], "ham first": flagged, "spam first": flagged[::-1]}

    def run_all():
        return "".join(learn(*command).stdout for command in commands[request.param])

    run_all()
    return run_all


def test_one_command_learns_an_account_and_says_what_it_took_each_folder_for(box, learn):
    box.add(HAM, ".Archive")
    box.add(SPAM, ".Trash")
    box.add(b"From: me@home.example\nTo: ann@work.example\n\nHello\n", ".Sent")
    result = learn("Maildir")
    assert result.stderr.splitlines()[:4] == [
        "Ham: INBOX, Archive",
        "Spam: Junk",
        "Correspondents: Sent",
        "Left out: Trash",
    ]
    assert result.stdout == "Learned 61 new, took correspondents from 1 sent.\n"
    assert counts() == (31, 30)
    assert learn("Maildir").stdout == "Learned 0 new, knew 61 already.\n"


def test_nothing_is_fetched_twice_and_an_unchanged_folder_is_not_listed(box, monkeypatch):
    for folder in box.path.glob("**/"):
        os.utime(folder, (1e9, 1e9))
    inbox, fetched = Inbox("store"), []
    inbox.learn_account(accounts.find("Maildir"))
    box.add(SPAM, ".Junk")
    account = accounts.find("Maildir")
    entries, listed = account.entries, []
    monkeypatch.setattr(account, "entries", lambda f: listed.append(f.name) or entries(f))
    tally = inbox.learn_account(account, progress=lambda *at: fetched.append(at))
    assert (listed, fetched, tally) == (["Junk"], [(1, 1)], {"new": 1, "known": 60})


def test_only_the_newest_mail_within_the_bound_is_fetched_and_the_rarer_label_is_spared(run):
    box, fetched = Maildir("Maildir", hams=30, spams=4), []
    for age, file in enumerate(sorted(box.path.glob("cur/*"), reverse=True)):
        os.utime(file, (1.7e9 - age, 1.7e9 - age))
    for _ in range(2):
        Inbox("store", max_mails=14).learn_paths(
            ["Maildir"], progress=lambda *at: fetched.append(at)
        )
    assert (len(fetched), counts()) == (14, (10, 4))
    assert [n for n in range(30) if "LEARNED" in verdict(letter("ham", n))] == [*range(20, 30)]


@pytest.mark.parametrize("name", ["Junk-E-Mail", "Spamverdacht", ".Junk"])
def test_a_junk_folder_among_the_paths_of_ham_is_no_ham(box, learn, name):
    shutil.copytree("Maildir/.Junk", name)
    assert name in learn("--ham", "Maildir", name).stderr
    assert counts() == (30, 0)


def test_a_named_mail_keeps_its_label_until_it_is_moved(box, night, learn):
    file = box.add(HAM)
    night()
    learn("--spam", input=HAM)
    night()
    assert verdict(HAM) == "SPAM,LEARNED"
    file = box.move(file, ".Junk")
    night()
    box.move(file, "")
    night()
    assert verdict(HAM) == "HAM,LEARNED"


@pytest.mark.parametrize("start", [b"", b"From a@x.example Mon Jan  1 00:00:00 2024\n"])
def test_naming_a_file_is_a_correction_too(box, learn, start):
    Path("saved").write_bytes(start + HAM)
    learn("--spam", "saved")
    box.add(HAM)
    assert "left 1 as you corrected or forgot them" in learn("Maildir").stdout
    assert verdict(HAM) == "SPAM,LEARNED"


def test_a_forgotten_mail_stays_forgotten_until_it_is_moved(box, night, run):
    file = box.add(HAM)
    night()
    run("forget", "--store", "store", input=HAM)
    box.add(HAM)
    night()
    assert counts() == (30, 30)
    for file in [each for each in box.path.glob("cur/*") if each.read_bytes() == HAM]:
        box.move(file, ".Junk")
    night()
    assert verdict(HAM) == "SPAM,LEARNED"


@pytest.mark.parametrize(("start", "end", "raw"), [("", ".Junk", HAM), (".Junk", "", SPAM)])
def test_a_move_is_a_correction_that_the_model_cannot_doubt(box, night, start, end, raw):
    file = box.add(raw, start)
    night()
    box.move(file, end)
    night()
    assert verdict(raw) == ("SPAM,LEARNED" if end else "HAM,LEARNED")
    assert aside() == {}


@pytest.mark.parametrize("as_files", [False, True])
def test_a_move_is_seen_when_only_the_other_folder_is_learned(box, learn, as_files):
    folder = Path("kept") if as_files else box.path
    folder.mkdir(exist_ok=True)
    file = folder / ("a.eml" if as_files else "cur/a")
    file.write_bytes(HAM)
    (file.parent / "other.eml").write_bytes(letter("ham", 901))
    learn("--ham", folder)
    box.move(file, ".Junk")
    learn("--spam", "Maildir/.Junk")
    assert verdict(HAM) == "SPAM,LEARNED"


def test_a_mail_in_both_folders_is_set_aside_and_does_not_flip(box, night):
    copy = box.add(HAM)
    night()
    box.add(HAM, ".Junk")
    assert "set aside 1 found both in Junk and elsewhere" in night()
    model = Path("store/model").read_bytes()
    assert "moved" not in night()
    assert (verdict(HAM), aside()) == ("HAM", {"both": 1})
    assert Path("store/model").read_bytes() == model
    copy.unlink()
    night()
    assert (verdict(HAM), aside()) == ("SPAM,LEARNED", {})


def test_records_with_both_labels_are_set_aside_and_do_not_undo_a_correction(run):
    inbox = Inbox("store")
    inbox.correct([HAM], "spam")
    mails = [
        *records("ham", range(3)),
        Record("", "ham", HAM),
        Record("", "spam", letter("ham", 0)),
    ]
    assert inbox.learn(mails) == {"new": 2, "held": 1, "both": 1}
    with pytest.raises(IllegalArgumentException, match="ham or spam"):
        inbox.correct([HAM], "junk")


def test_emptying_junk_teaches_nothing(box, night):
    for file in list(box.path.glob(".Junk/cur/*")):
        box.move(file, ".Trash")
    night()
    assert (counts(), aside()) == ((30, 30), {})


def test_a_renamed_folder_loses_no_mail_and_hides_no_move(box, learn):
    box.add(HAM, ".Archive")
    learn("Maildir")
    os.rename("Maildir/.Archive", "Maildir/.Old")
    assert learn("Maildir").stdout == "Learned 0 new, knew 61 already.\n"
    box.move(next(box.path.glob(".Old/cur/*")), ".Junk")
    learn("Maildir")
    assert verdict(HAM) == "SPAM,LEARNED"


def test_a_suspect_mail_that_is_deleted_from_the_inbox_is_no_longer_ham(box, night):
    files = [box.add(MIXED), box.add(HAM)]
    night()
    for file in files:
        box.move(file, ".Trash")
    night()
    assert aside() == {"deleted": 1}
    assert verdict(HAM) == "HAM,LEARNED"


@pytest.mark.parametrize(
    ("folder", "raw"), [("", stamp(HAM, PASSED)), (".Junk", stamp(SPAM, FLAGGED))]
)
def test_our_own_verdict_is_no_evidence_until_somebody_has_seen_the_mail(box, night, folder, raw):
    file = box.add(raw, folder, seen=False)
    night()
    assert (counts(), aside()) == ((30, 30), {"unseen": 1})
    assert "LEARNED" not in verdict(raw)
    box.read(file)
    night()
    assert "LEARNED" in verdict(raw)


def test_unseen_mail_that_we_did_not_judge_is_evidence(box, night):
    box.add(SPAM, ".Junk", seen=False)
    box.add(stamp(HAM, Verdict.unscored()), seen=False)
    night()
    assert counts() == (31, 31)


def test_a_move_before_our_first_look_shows_by_the_verdict_in_the_mail(box, night):
    box.add(stamp(letter("spam", 902), FLAGGED), ".Junk", seen=False)
    night()
    box.add(stamp(HAM, PASSED), ".Junk")
    box.add(stamp(SPAM, FLAGGED))
    night()
    assert (verdict(HAM), verdict(SPAM)) == ("SPAM,LEARNED", "HAM,LEARNED")


def test_flagged_mail_in_the_inbox_is_no_correction_where_nothing_files_it(box, night):
    box.add(stamp(SPAM, FLAGGED))
    night()
    assert (verdict(SPAM), aside()) == ("SPAM", {"doubted": 1})


def test_relabelling_much_of_the_store_needs_force_and_can_be_undone(box, night, learn):
    refused = learn("--spam", "Maildir", status=65).stderr
    assert "relabel 30 of the store's 30 hams" in refused
    assert "--force" in refused
    assert counts() == (30, 30)
    learn("--spam", "Maildir", "--force")
    assert counts() == (0, 60)
    learn("Maildir", "--force")
    assert counts() == (30, 30)


def test_a_copy_of_the_inbox_given_as_spam_needs_force_too(box, learn):
    learn("Maildir")
    shutil.copytree("Maildir/cur", "copy")
    assert "--force" in learn("--spam", "copy", status=65).stderr
    learn("--spam", "copy", "--force")
    assert counts() == (0, 60)


def test_stray_mail_is_set_aside_counted_and_listed(box, learn, run):
    strays = [box.add(letter("spam", number)) for number in (900, 901)]
    box.add(HAM, ".Junk")
    assert "Set aside as doubtful: 3 " in learn("Maildir").stderr
    assert (verdict(SPAM), verdict(HAM)) == ("SPAM", "HAM")
    doubts = Inbox("store").doubts()
    assert [each.probability for each in doubts] == sorted(
        (d.probability for d in doubts), reverse=True
    )
    (doubt,) = [each for each in doubts if Path(each.source).name == strays[0].name]
    assert (doubt.sender, doubt.label, doubt.suggested) == (
        "sender900@deals.example",
        "ham",
        "spam",
    )
    assert f"Subject: {doubt.subject}\n".encode() in SPAM
    assert (
        json.loads(run("status", "--json", "--store", "store").stdout)["set_aside"]["doubted"] == 3
    )


def test_old_mail_can_be_judged_by_a_model_that_has_not_learned_it(box, learn):
    box.add(MIXED)
    learn("Maildir")
    learn("--ham", input=SPAM)
    with Judge("store") as judge:
        held_out = judge.held_out_verdicts([MIXED, letter("ham", 1), SPAM])
    assert [each.learned for each in held_out] == [False, False, True]
    assert held_out[0].score > held_out[1].score + 2


@pytest.mark.parametrize("way_out", ["a week", "the archive"])
def test_a_suspect_new_mail_in_the_inbox_is_on_probation(box, learn, monkeypatch, way_out):
    monkeypatch.setattr(selection, "_PROBATION_FROM_MAILS", 60)
    learn("Maildir")
    file = box.add(MIXED)
    box.add(HAM)
    learn("Maildir")
    assert (aside(), verdict(HAM)) == ({"recent": 1}, "HAM,LEARNED")
    if way_out == "a week":
        later = time.time() + 8 * 24 * 3600
        monkeypatch.setattr(time, "time", lambda: later)
        box.add(letter("ham", 902))
    else:
        box.move(file, ".Archive")
    learn("Maildir")
    assert (aside(), verdict(MIXED)) == ({}, "HAM,LEARNED")


def test_status_notices_when_new_spam_gets_through_although_nobody_looks(box, learn):
    learn("Maildir")
    before = Inbox("store").status()
    for number in range(100, 160):
        raw = b"From: a@deals.example\nSubject: bonus %d\n\ncheap coins, thanks\n" % number
        box.add(stamp(raw, PASSED), seen=False)
    learn("Maildir")
    after = Inbox("store").status()
    assert before.cutoffs.spam_missed < 0.1 < 0.5 < after.cutoffs.spam_missed
    assert before.outlook.startswith("Expect it to catch about 9")
    assert "It will catch more" in after.advice


def test_a_files_name_need_not_be_unicode(run):
    box = Maildir(os.fsdecode(b"caf\xe9"), hams=2, spams=2)
    (box.path / os.fsdecode(b"cur/\xff:2,S")).write_bytes(HAM)
    assert [Inbox("store").learn_paths([box.path]) for _ in "12"] == [{"new": 5}, {"known": 5}]


def test_plain_new_ham_is_trained_on_only_as_far_as_new_spam_balances_it(box, learn, monkeypatch):
    monkeypatch.setattr(selection, "ENOUGH_HAMS", 30)
    fit, sizes = training.fitting.fit, []
    monkeypatch.setattr(training.fitting, "fit", lambda *a: sizes.append(len(a[0])) or fit(*a))
    learn("Maildir")
    for number in range(100, 110):
        box.add(letter("ham", number))
    learn("Maildir")
    for number in range(100, 103):
        box.add(letter("spam", number), ".Junk")
    learn("Maildir")
    assert (sizes, counts()) == ([60, 60, 66], (40, 33))


def test_a_move_that_came_before_forget_does_not_bring_the_mail_back(box, night, run):
    file = box.add(HAM, ".Junk")
    night()
    box.move(file, "")
    run("forget", "--store", "store", input=HAM)
    night()
    assert (counts(), verdict(HAM)) == ((30, 30), "HAM")


def test_a_forgotten_mail_in_an_unchanged_folder_is_followed_again(box, learn, run):
    file = box.add(HAM)
    for folder in box.path.glob("**/"):
        os.utime(folder, (1e9, 1e9))
    learn("Maildir")
    run("forget", "--store", "store", input=HAM)
    learn("Maildir")
    box.move(file, ".Junk")
    learn("Maildir")
    assert verdict(HAM) == "SPAM,LEARNED"


@pytest.mark.parametrize("is_corrected", [False, True])
def test_emptying_junk_does_not_vouch_for_a_second_copy_in_the_inbox(
    box, night, learn, is_corrected
):
    file = box.add(SPAM, ".Junk")
    night()
    if is_corrected:
        learn("--spam", input=SPAM)
    box.add(SPAM)
    night()
    file.unlink()
    night()
    assert verdict(SPAM) == ("SPAM,LEARNED" if is_corrected else "SPAM")


def test_deleting_one_of_two_copies_does_not_undo_a_correction(box, night, learn):
    file = box.add(HAM)
    night()
    box.add(HAM, ".Junk")
    night()
    learn("--ham", input=HAM)
    file.unlink()
    night()
    assert verdict(HAM) == "HAM,LEARNED"


def test_a_sender_cannot_pass_for_rescued_with_a_status_that_nothing_files(box, night):
    box.add(stamp(letter("spam", 902), FLAGGED), ".Junk", seen=False)
    night()
    box.add(stamp(SPAM, FLAGGED).removeprefix(b"X-Spam-Flag: YES\n"))
    night()
    assert verdict(SPAM) == "SPAM"


def test_advice_to_audit_names_the_store_as_a_command_takes_it(box, learn, run):
    box.add(SPAM)
    for text in (
        learn("Maildir").stderr,
        run("status", "--store", "store").stdout,
        json.loads(run("status", "--json", "--store", "store").stdout)["advice"],
    ):
        assert "classifier audit --store store" in text
