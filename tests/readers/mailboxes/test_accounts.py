"""Whole accounts on disk, as each mail program lays them out."""

import os

import pytest

from classifier import IllegalArgumentException, readers
from classifier.mail import Inbox
from classifier.readers import Options
from classifier.readers.mailboxes import accounts
from tests.mail.letters import letter

ONE, TWO, SPAM = letter("ham", 1), letter("ham", 2), letter("spam", 1)


def mbox(*raws):
    return b"".join(b"From - Mon Jan 01 00:00:00 2024\n%s\n" % raw for raw in raws)


def emlx(raw, flags=1):
    plist = b"<?xml?><plist><dict><key>flags</key><integer>%d</integer></dict></plist>" % flags
    return b"%-10d\n%s%s" % (len(raw), raw, plist)


LAYOUTS = {
    "Maildir++": {
        "cur/1:2,S": ONE,
        ".Work.2024/cur/2:2,": TWO,
        ".Courrier ind&AOk-sirable/new/3": SPAM,
        ".Trash/cur/4:2,S": letter("spam", 2),
    },
    "mbsync": {
        "INBOX/cur/1,U=1:2,S": ONE,
        "INBOX/.mbsyncstate": b"FarUidValidity 1\n",
        "Work/2024/cur/2:2,": TWO,
        "[Gmail]/Spam/new/3": SPAM,
        "[Gmail]/All Mail/cur/4:2,S": letter("ham", 3),
    },
    "Thunderbird": {
        "Inbox": mbox(b"X-Mozilla-Status: 0008\n" + letter("spam", 2), ONE),
        "Inbox.msf": b"// <!-- <mdb:mork:z",
        "Work": b"",
        "Work.msf": b"",
        "Work.sbd/example.org": mbox(TWO),
        "Junk-1": mbox(SPAM),
        "Trash.sbd/Old": mbox(letter("ham", 3)),
        "msgFilterRules.dat": b'version="9"\n',
    },
    "a Thunderbird profile": {
        "prefs.js": b"",
        "ImapMail/imap.example.org/INBOX/cur/1.eml": ONE,
        "ImapMail/imap.example.org/INBOX.sbd/Spamverdacht": mbox(SPAM),
        "Mail/Local Folders/Archives.sbd/2024": mbox(TWO),
        "Mail/Feeds/Blog": mbox(letter("ham", 3)),
    },
    "Apple Mail": {
        "V10/A1/INBOX.mbox/Info.plist": b"",
        "V10/A1/INBOX.mbox/B2/Data/Messages/1.emlx": emlx(ONE),
        "V10/A1/INBOX.mbox/B2/Data/Messages/5.emlx": emlx(letter("spam", 2), flags=3),
        "V10/A1/INBOX.mbox/B2/Data/Attachments/1/2/forwarded.emlx": emlx(letter("spam", 3)),
        "V10/A1/INBOX.mbox/Junk.mbox/B2/Data/1/Messages/2.emlx": emlx(SPAM),
        "V10/A1/[Gmail].mbox/All Mail.mbox/B2/Data/Messages/3.partial.emlx": emlx(TWO),
        "V10/MailData/Envelope Index": b"SQLite format 3\0",
    },
    "Apple Mail's export": {
        "Work.mbox/mbox": mbox(ONE, TWO),
        "Work.mbox/table_of_contents": bytes(99),
        "Junk.mbox/mbox": mbox(SPAM),
    },
}


@pytest.fixture
def lay_out(tmp_path):
    def write(files):
        for name, content in files.items():
            (tmp_path / "mail" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "mail" / name).write_bytes(content)
        return tmp_path / "mail"

    return write


def learnable(account):
    return {
        raw: folder.role.label
        for folder in account.folders()
        if folder.role.label
        for _, raw in account.fetch(folder, [entry.key for entry in account.entries(folder)])
    }


def age(root):
    for path in [root, *root.rglob("*")]:
        os.utime(path, (10**9, 10**9))


@pytest.mark.parametrize("program", LAYOUTS)
def test_it_finds_the_ham_and_the_spam(lay_out, program):
    account = accounts.find(lay_out(LAYOUTS[program]))
    assert learnable(account) == {ONE: "ham", TWO: "ham", SPAM: "spam"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"new/1": ONE}, {"cur/1:2,S": ONE}),
        (
            {"Inbox": mbox(b"X-Mozilla-Status: 0008\n" + TWO, b"X-Mozilla-Status: 0000\n" + ONE)},
            {"Inbox": mbox(b"X-Mozilla-Status: 0001\nX-Mozilla-Keys: work\n" + ONE)},
        ),
        ({"Inbox": mbox(ONE)}, {"Inbox": mbox(b"Status: RO\n" + ONE)}),
        ({"A.mbox/Messages/1.emlx": emlx(ONE, 0)}, {"A.mbox/Messages/1.emlx": emlx(ONE, 16)}),
    ],
    ids=["Maildir", "Thunderbird", "mutt", "Apple Mail"],
)
def test_reading_a_mail_changes_the_version_and_not_the_key(lay_out, before, after):
    def look():
        account = accounts.find(root)
        (folder,) = account.folders()
        (entry,) = account.entries(folder)
        assert os.path.exists(account.source(folder, entry.key).partition("#")[0])
        return account.version(folder), entry.key, entry.seen

    root = lay_out(before)
    assert look()[0] is None  # It may change again within the clock's tick.
    age(root)
    version, key, _ = look()
    assert look() == (version, key, False)
    (root / next(iter(before))).unlink()
    lay_out(after)
    for path in root.rglob("*"):
        os.utime(path, (10**9 + 5, 10**9 + 5))
    assert look()[1:] == (key, True)
    assert look()[0] not in (version, None)


def test_what_is_no_account_is_left_to_the_other_readers(lay_out):
    root = lay_out({"ham/cur/1": ONE, "spam/2.eml": SPAM, "box": mbox(ONE)})
    assert [accounts.find(root / name) for name in ("", "box", "nowhere")] == [None] * 3


def test_a_lone_junk_folder_is_no_inbox(lay_out):
    assert learnable(accounts.find(lay_out({".Junk/cur/1": SPAM}) / ".Junk")) == {SPAM: "spam"}


def test_a_folder_can_be_named_as_spam_and_loose_mail_is_noted(lay_out):
    root = lay_out({"Inbox": mbox(ONE), "Mist": mbox(SPAM), "Inbox.mbox": mbox(TWO), "a.eml": ONE})
    (root / "loop").symlink_to(root)
    notes = []
    account = accounts.find(root, notes.append, spam_label="mist")
    assert learnable(account) == {ONE: "ham", TWO: "ham", SPAM: "spam"}
    assert "a.eml" in notes[0]


def test_takeout_is_an_account_whose_labels_are_its_folders(lay_out):
    labelled = [b"X-Gmail-Labels: %s\n" % each for each in (b"Inbox,Bulk", b"Spam", b"Sent")]
    raws = [label + raw for label, raw in zip(labelled, (ONE, SPAM, TWO), strict=True)]
    root = lay_out({"all.mbox": mbox(*raws), "et.mbox": mbox(b"X-Gmail-Labels: Saabunud\n" + ONE)})
    assert learnable(accounts.find(root / "all.mbox")) == {raws[0]: "ham", raws[1]: "spam"}
    with pytest.raises(IllegalArgumentException, match="which Gmail label"):
        learnable(accounts.find(root / "et.mbox"))


NO_HAM = {
    ".Junk/cur/1:2,S": SPAM,
    ".INBOX.Spam/cur/1:2,S": SPAM,
    "Junk-E-Mail": mbox(SPAM, letter("spam", 2)),
    "Spamverdacht/1.eml": SPAM,
    "Papierkorb.mbox/mbox": mbox(SPAM),
}


def test_junk_and_trash_among_the_paths_are_never_ham(lay_out, run):
    root = lay_out({**NO_HAM, "Work": mbox(ONE, TWO)})
    paths = [*root.iterdir(), root / ".Junk/cur"]
    notes = run("learn", "--ham", *paths, "--store", "store").stderr
    assert Inbox("store").status().ham == 2
    assert notes.count("folder is not ham") == 6
    for path in paths:
        assert len(readers.load(path, Options(given="ham"))[1]) == 2 * (path.name == "Work")


def test_nor_are_they_in_a_folder_of_mboxes(lay_out):
    root = lay_out({**NO_HAM, "Work": mbox(ONE), "Gesendet": mbox(TWO)})
    assert [each.body for each in readers.read(root, Options(given="ham"))] == [ONE]


def test_one_mail_is_ham_whatever_it_is_called_and_wherever_it_lies(lay_out):
    root = lay_out({"spam.eml": SPAM, "spam": SPAM, ".Junk/cur/1": SPAM})
    for name in ("spam.eml", "spam", ".Junk/cur/1"):
        assert readers.load(root / name, Options(given="ham"))[1] == ["ham"]


def test_one_apple_mailbox_is_read_without_its_subfolders(lay_out):
    root, notes = lay_out(LAYOUTS["Apple Mail"]), []
    records = readers.read(root / "V10/A1/INBOX.mbox", Options(given="ham", note=notes.append))
    assert [each.body for each in records] == [ONE]
    assert ["Junk.mbox" in notes[0], "1 deleted" in notes[1]] == [True, True]
