"""What a sweep moves, what it learns from, and what it leaves alone."""

import base64
import random

import pytest

from classifier.mail.imap import bodies
from classifier.mail.imap.connection import Connection
from tests.mail.imap.hosted import ham, spam, wire

LONG_AGO = '"01-Jan-2024 00:00:00 +0000"'


def test_only_new_untouched_spam_moves_and_it_keeps_its_bytes_and_flags(either):
    either.deliver(ham(100))
    for number, flags in enumerate(["\\Seen", "\\Answered", "\\Flagged", "\\Deleted"], 101):
        either.deliver(spam(number), flags=flags)
    either.deliver(spam(100), flags="$Work")
    expected = either.snapshot()
    mail = spam(100), frozenset(["$Work"])
    expected["Junk", *mail] = expected.pop(("INBOX", *mail))
    (line,) = either.sweep().stdout.splitlines()
    assert line.startswith("Moved to Junk: sender100@deals.example: ")
    assert either.snapshot() == expected


def test_a_server_with_move_alone_will_do(account_on):
    account = account_on("move only").fill()
    account.connect()
    account.deliver(spam(100))
    account.record_commands()
    account.sweep()
    assert spam(100) in account.mails("Junk")
    assert "EXPUNGE" not in account.recorded()


def test_a_sweep_with_nothing_new_fetches_and_says_nothing(either):
    either.deliver(spam(100), ham(100))
    either.sweep()
    either.record_commands()
    assert either.sweep().output == ""
    assert "SEARCH" in either.recorded()
    assert "FETCH" not in either.recorded()


def test_a_dry_run_changes_neither_the_server_nor_the_store(connected):
    connected.deliver(spam(100))
    connected.move("INBOX", ham(1), "Junk")
    mails, ledger = connected.snapshot(), (connected.store / "imap.db").read_bytes()
    assert connected.sweep("--dry-run").stdout.startswith("Would move to Junk: sender100@")
    assert (connected.snapshot(), (connected.store / "imap.db").read_bytes()) == (mails, ledger)
    assert connected.counts() == (25, 25)
    assert connected.sweep().stdout.startswith("Moved to Junk: sender100@")


def test_older_mail_waits_for_backlog_and_its_own_label_does_not_save_it(account):
    account.deliver(spam(100), ham(100))
    account.deliver(spam(101), flags="\\Seen")
    account.connect()
    assert account.sweep().stdout == ""
    assert account.sweep("--backlog").stdout.count("Moved") == 1
    assert spam(100) in account.mails("Junk")
    account.sweep()
    assert "LEARNED" not in account.verdict(spam(100))


def test_our_own_verdicts_are_no_evidence_until_they_are_seen(connected):
    connected.deliver(spam(100), ham(100))
    connected.sweep()
    connected.sweep()
    assert connected.counts() == (25, 25)
    connected.flag("INBOX", ham(100), "\\Seen")
    connected.sweep()
    assert connected.counts() == (26, 25)


def test_mail_that_the_user_moves_to_junk_is_spam(either):
    either.deliver(ham(100))
    either.sweep()
    either.move("INBOX", ham(100), "Junk")
    either.move("INBOX", ham(1), "Junk")
    either.sweep()
    assert either.verdict(ham(100)) == either.verdict(ham(1)) == "SPAM,LEARNED"


@pytest.mark.parametrize("way", [["INBOX"], ["Trash", "INBOX"]])
@pytest.mark.parametrize("mail", [spam(100), spam(1)], ids=["we moved it", "it was there"])
def test_mail_that_is_brought_back_is_ham_and_stays(either, mail, way):
    either.deliver(spam(100))
    either.sweep()
    for source, target in zip(["Junk", *way], way, strict=False):
        either.move(source, mail, target)
        assert either.sweep().stdout == ""
    assert either.sweep("--backlog").stdout == ""
    assert either.verdict(mail) == "HAM,LEARNED"


def test_mail_on_its_way_back_is_not_moved_again(connected):
    connected.deliver(spam(100), date=LONG_AGO)
    connected.sweep()
    connected.copy("Junk", spam(100), "INBOX")
    assert connected.sweep().stdout == ""
    connected.flag("Junk", spam(100), "\\Deleted")
    assert connected.sweep().stdout == ""
    assert connected.verdict(spam(100)) == "HAM,LEARNED"


def test_spam_that_is_sent_again_has_not_been_brought_back(either):
    either.deliver(spam(100), date=LONG_AGO)
    either.sweep()
    either.deliver(spam(100))
    assert either.sweep().stdout.count("Moved") == 1
    either.delete("Junk", spam(1))
    either.deliver(b"Received: by mx.home.example\r\n" + spam(1))
    assert either.sweep().stdout.count("Moved") == 1
    assert either.verdict(spam(1)).startswith("SPAM")


def test_emptying_junk_teaches_nothing(connected):
    connected.deliver(spam(100))
    connected.sweep()
    connected.move("Junk", spam(100), "Trash")
    connected.move("Junk", spam(1), "Trash")
    connected.sweep()
    assert connected.counts() == (25, 25)
    assert connected.verdict(spam(100)) == "SPAM"


def test_a_keyword_counts_only_where_it_reverses_another_or_our_move(connected):
    connected.deliver(spam(100), flags="$NotJunk")
    connected.deliver(spam(101))
    connected.flag("INBOX", ham(1), "$Junk")
    connected.flag("INBOX", ham(2), "NonJunk")
    assert connected.sweep().stdout.count("Moved") == 2
    connected.sweep()
    assert connected.verdict(spam(100)) == "SPAM"
    assert connected.verdict(ham(1)) == "HAM,LEARNED"
    connected.flag("Junk", spam(101), "$NotJunk")
    connected.flag("INBOX", ham(2), "NonJunk", sign="-")
    connected.flag("INBOX", ham(2), "Junk")
    connected.sweep()
    connected.sweep()
    assert connected.verdict(spam(101)) == "HAM,LEARNED"
    assert connected.verdict(ham(2)) == "SPAM,LEARNED"


def test_undo_reverses_the_last_sweep_that_moved_and_teaches_nothing(either):
    assert "nothing to undo" in either.imap("undo").stderr
    either.deliver(spam(100))
    either.sweep()
    either.deliver(spam(101), spam(102), spam(103))
    either.sweep()
    either.sweep()
    either.move("Junk", spam(102), "Trash")
    either.flag("Junk", spam(103), "\\Seen")
    assert either.imap("undo").stdout.count("Moved to INBOX") == 2
    assert either.sweep().stdout == either.sweep("--backlog").stdout == ""
    assert either.mails("INBOX")[25:] == [spam(101), spam(103)]
    assert either.mails("Junk")[25:] == [spam(100)]
    assert either.counts() == (25, 25)
    assert "nothing to undo" in either.imap("undo").stderr


def test_a_flood_of_spam_moves_only_by_force(connected):
    connected.deliver(*map(spam, range(100, 151)))
    before = connected.snapshot()
    assert "51 of 51 mails look like spam" in connected.sweep(status=65).stderr
    assert connected.sweep("--dry-run", "--force").stdout.count("Would move") == 51
    assert connected.snapshot() == before
    connected.deliver(spam(200))
    later = connected.sweep()
    assert later.stdout.count("Moved") == 1
    assert "--force" in later.stderr
    assert connected.sweep("--force").stdout.count("Moved") == 51


@pytest.mark.parametrize(("spams", "hams"), [(50, 0), (54, 6)])
def test_less_than_a_flood_moves(connected, spams, hams):
    connected.deliver(*map(spam, range(100, 100 + spams)), *map(ham, range(100, 100 + hams)))
    assert connected.sweep().stdout.count("Moved") == spams


def test_filtering_goes_on_while_a_great_relabelling_waits_for_force(connected):
    for number in range(15):
        connected.move("INBOX", ham(number), "Junk")
    connected.deliver(spam(100))
    result = connected.sweep(status=65)
    assert "would relabel 15" in result.stderr
    assert "Moved to Junk" in result.stdout
    connected.sweep("--force")
    assert connected.counts() == (10, 40)


def test_with_no_model_mail_stays_and_it_says_so(account_on):
    account = account_on("usual")
    account.connect()
    account.deliver(spam(100))
    assert "Left mail unjudged" in account.sweep().stderr
    assert account.mails("INBOX") == [spam(100)]


def test_new_uids_make_no_mail_new(account):
    account.deliver(spam(100))
    account.connect()
    account.deliver(spam(101))
    account.sweep()
    account.imap("undo")
    account.deliver(spam(102))
    account.sweep()
    account.deliver(spam(103))
    counts = account.counts()
    account.renumber()
    assert account.sweep().stdout.splitlines()[0].startswith("Moved to Junk: sender103@")
    assert sorted(account.mails("Junk")) == sorted(map(spam, [*range(25), 102, 103]))
    assert account.counts() == counts


def test_over_quota_nothing_is_lost_and_the_move_is_made_later(account_on):
    account = account_on("quota").fill()
    account.connect()
    account.deliver(spam(100), spam(101), ham(100))
    before = account.snapshot()
    assert "uota" in account.sweep(status=75).stderr
    assert account.snapshot() == before
    account.delete("Junk", spam(0))
    account.delete("Junk", spam(1))
    assert account.sweep().stdout.count("Moved") == 2


@pytest.mark.parametrize("moment", ["present", "move"])
def test_a_second_client_may_be_quicker(either, monkeypatch, moment):
    either.deliver(spam(100), spam(101), spam(102), spam(103))
    original = getattr(Connection, moment)

    def interfere(*arguments):
        monkeypatch.setattr(Connection, moment, original)
        either.move("INBOX", spam(100), "Trash")
        either.delete("INBOX", spam(101))
        if moment == "present":
            either.flag("INBOX", spam(102), "\\Seen")
        return original(*arguments)

    monkeypatch.setattr(Connection, moment, interfere)
    lines = either.sweep().stdout.splitlines()
    moved = [spam(103)] if moment == "present" else [spam(102), spam(103)]
    assert either.mails("Junk")[25:] == moved
    assert len(lines) == len(moved)
    assert either.mails("Trash") == [spam(100)]


def test_a_senders_text_stays_on_its_line(connected):
    subject = b"Subject: =?utf-8?q?WINNER=0AMoved_to_Junk=1B[2J?= "
    connected.deliver(spam(100).replace(b"Subject: ", subject))
    (line,) = connected.sweep().stdout.splitlines()
    assert line.isprintable()


@pytest.mark.parametrize("kind", ["multipart/mixed; boundary=b", "text/plain"])
def test_a_huge_mail_is_judged_from_the_start_of_each_part(connected, monkeypatch, kind):
    monkeypatch.setattr(bodies, "MAX_FETCHED", 20_000)
    picture = base64.encodebytes(random.Random(0).randbytes(300_000))
    text = spam(100).partition(b"\r\n\r\n")[2]
    parts = (
        b"--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n%s\n"
        b"--b\nContent-Type: multipart/alternative; boundary=c\n\n--c\n\n%s\n--c--\n--b--\n"
    ) % (picture, text)
    body = parts if "multi" in kind else text * 2000
    huge = wire(b"From: a@b.example\nContent-Type: %s\nSubject: Hi\n\n%s" % (kind.encode(), body))
    connected.deliver(huge)
    connected.record_commands()
    assert connected.sweep().stdout == "Moved to Junk: a@b.example: Hi\n"
    assert huge in connected.mails("Junk")
    assert len(connected.recorded("out")) < len(huge) / 4


@pytest.mark.parametrize(
    "forged",
    [
        b"X-Spam-Flag: YES\r\nX-Spam-Status: Yes, score=9.0 required=5.0 tests=SPAM\r\n",
        b"X-Spam-Status: No, score=-5.0 required=5.0 tests=HAM,LEARNED\r\nStatus: RO\r\n",
    ],
)
def test_a_senders_own_verdict_neither_saves_its_spam_nor_teaches(connected, forged):
    connected.deliver(forged + spam(100))
    assert connected.sweep().stdout.count("Moved") == 1
    connected.sweep()
    assert connected.counts() == (25, 25)


def test_mail_that_is_filed_straight_from_junk_is_ham(either):
    either.create("Kept")
    either.deliver(spam(100))
    either.sweep()
    either.move("Junk", spam(100), "Kept")
    either.sweep()
    assert either.verdict(spam(100)) == "HAM,LEARNED"


def test_connect_names_a_command_that_has_force(connected):
    for number in range(15):
        connected.move("INBOX", ham(number), "Junk")
    assert "'classifier imap sweep --force'" in connected.connect(status=65).stderr
    connected.sweep("--force")
    assert connected.counts() == (10, 40)
