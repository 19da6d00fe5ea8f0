import gzip
import io
import mailbox
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import IllegalArgumentException, readers
from classifier.readers import Options
from classifier.readers.mailboxes import mbox
from tests.mail.letters import letter

FROM = b"From a@x.example Mon Jan  1 00:00:00 2024\n"
ONE, TWO = letter("ham", 1), letter("ham", 2)


def read(data, **options):
    notes = []
    return list(mbox.read(io.BytesIO(data), "box", Options(note=notes.append, **options))), notes


def bodies(data):
    return [record.body for record in read(data)[0]]


def takeout(*labels):
    start = b"From 17@xxx Mon Jan 01 00:00:00 +0000 2024\r\nX-GM-THRID: 17\r\n"
    fields = (f"X-Gmail-Labels: {each}\r\n".encode() if each else b"" for each in labels)
    return b"".join(start + field + ONE + b"\r\n" for field in fields)


@pytest.mark.parametrize(
    "separator",
    [
        FROM,
        b"From -\n",
        b"From - Mon Jan 01 00:00:00 2024\r\n",
        b"From MAILER-DAEMON\n",
        b"From \n",
    ],
)
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"\n"])
def test_every_kind_of_separator_parts_mails(start, separator):
    data = start + separator + ONE + b"\n" + separator + TWO + b"\n"
    assert mbox.recognises(data)
    assert bodies(data) == [ONE, TWO]


@pytest.mark.parametrize(
    "line",
    [
        b"From Russia with love\n",
        b"From Russia\nPS: hello\n",
        b"From 10:00 to 12:00\nRoom: 5\n",
        FROM,
    ],
)
def test_an_unescaped_from_line_in_a_body_parts_nothing(line):
    first = ONE + b"\n" + line + b"and so on\n"
    assert bodies(FROM + first + b"\n" + FROM + TWO) == [first, TWO]
    assert not mbox.recognises(line + b"and so on\n")


def test_lines_may_end_in_a_carriage_return_alone():
    data = (FROM + ONE + b"\n" + FROM + TWO).replace(b"\n", b"\r")
    assert mbox.recognises(data)
    assert bodies(data) == [ONE, TWO]


def test_it_reads_what_the_standard_library_writes_also_gzipped(tmp_path):
    mails = [ONE + b"From here on\n", TWO]
    box = mailbox.mbox(tmp_path / "box")
    for raw in mails:
        box.add(raw)
    box.close()
    (tmp_path / "box.gz").write_bytes(gzip.compress((tmp_path / "box").read_bytes()))
    for name in ("box", "box.gz"):
        assert [r.body for r in readers.read(tmp_path / name, Options(labelled=False))] == mails


@given(st.integers(3, 400), st.lists(st.text("From >\n:", max_size=30), min_size=1, max_size=5))
def test_the_block_size_makes_no_difference(size, texts):
    mails = [f"To: a\n\n{text}.\n".encode() for text in texts] * 20
    lines = (
        [b">" * x.lstrip(b">").startswith(b"From ") + x for x in m.split(b"\n")] for m in mails
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mbox, "_BLOCK_BYTES", size)
        assert bodies(b"".join(FROM + b"\n".join(each) + b"\n" for each in lines)) == mails


def test_memory_does_not_grow_with_the_file():
    stream = io.BytesIO((FROM + ONE + b"x" * 20_000 + b"\n\n") * 2000)
    tracemalloc.start()
    count = sum(1 for _ in mbox.read(stream, "box", Options()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < 6_000_000


@pytest.mark.parametrize(
    "mark", [b"X-Mozilla-Status: 0009", b"X-Mozilla-Status2: 00200000", b"X-Status: AD"]
)
def test_deleted_mail_is_left_out_and_counted(mark):
    kept = b"X-Mozilla-Status: 0001\nX-Mozilla-Status2: zz\nX-Status: A\n" + TWO + mark + b"\n"
    records, notes = read(FROM + mark + b"\n" + ONE + b"\n" + FROM + kept)
    assert [(record.source, record.body) for record in records] == [("box#2", kept)]
    assert notes == ["box: left out 1 deleted"]


def test_the_imap_pseudo_message_is_no_mail_but_one_with_imapbase_is():
    real = b"X-IMAPbase: 1 2\n" + ONE
    assert bodies(FROM + b"X-IMAP: 1 2\n\nDo not delete\n\n" + FROM + real) == [real]


def test_takeout_gives_labels_and_counts_what_was_not_received():
    labels = ["Inbox,Opened", "Spam,Unread", "", '"Spam, eggs"', "Sent", "Sent", "Drafts", "Chat"]
    records, notes = read(takeout(*labels, "Trash,Opened"))
    assert [record.label for record in records] == ["ham", "spam", "ham", "ham"]
    assert notes == ["box: left out 2 sent, 1 drafts, 1 chats, 1 in the trash"]


def test_takeout_labels_are_decoded_and_then_split():
    encoded = ["=?UTF-8?Q?Ge=C3=B6ffnet=2CSpam?=", "=?UTF-8?B?0KHQv9Cw0Lws0JA=?="]
    records, _ = read(takeout(*encoded, "=?UTF-8?Q?Entw=C3=BCrfe?=", "Posteingang"))
    assert [record.label for record in records] == ["spam", "spam", "ham"]


def test_takeout_in_an_unknown_language_lists_its_labels_and_asks():
    data = takeout("Saabunud", "Rämps")
    with pytest.raises(IllegalArgumentException, match=r"spam_label=.*Rämps, Saabunud"):
        read(data)
    assert [record.label for record in read(data, spam_label="rämps")[0]] == ["ham", "spam"]


def test_ham_never_takes_mail_that_is_labelled_spam():
    records, notes = read(takeout("Inbox", "Spam"), given="ham")
    assert [record.source for record in records] == ["box#1"]
    assert notes == ["box: left out 1 labelled spam"]


def test_ham_refuses_a_whole_account_whose_language_is_unknown():
    with pytest.raises(IllegalArgumentException, match="spam_label="):
        read(takeout("Saabunud", "Rämps"), given="ham")
    assert len(read(takeout("Saabunud", "Rämps"), given="ham", spam_label="Rämps")[0]) == 1
    assert len(read(takeout("Inbox", "Archived"), given="ham")[0]) == 2


def test_classifying_takes_all_of_a_takeout():
    assert len(read(takeout("Sent", "Saabunud"), labelled=False)[0]) == 2


@pytest.mark.parametrize("status", [b"Delivered", b"DELIVERED", b"Done", b"A"])
def test_only_the_flag_d_in_x_status_means_deleted(status):
    assert len(bodies(FROM + b"X-Status: %s\n" % status + ONE)) == 1


def test_the_imap_pseudo_message_is_counted_too():
    assert read(FROM + b"X-IMAP: 1 2\n\nKeep\n")[1] == ["box: left out 1 of the server's own notes"]
