"""Files of one mail: compressed, Apple Mail's, Outlook's, and those that are no mail."""

import bz2
import gzip
import lzma
import random
import subprocess
from pathlib import Path
from types import SimpleNamespace

import oxmsg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import IllegalArgumentException, extras, readers
from classifier.readers import Options, message
from classifier.readers.mailboxes import single
from tests.mail.letters import letter

CASES = Path(__file__).parent / "cases"
MAIL = letter("ham", 1, extra="A long mail takes several blocks.\n" * 5000)
NOISE = random.Random(0).randbytes(3000)


@pytest.fixture(params=["gz", "bz2", "zstd", "lz4"])
def packed(request, tmp_path, missing):
    """`MAIL`, as Dovecot itself compresses it."""
    (tmp_path / "plain").write_bytes(MAIL)
    (tmp_path / "conf").write_text("mail_plugins = zlib\nssl = no\n")
    how = f"{request.param}:1:posix:prefix={tmp_path}/"
    command = ["doveadm", "-c", tmp_path / "conf", "fs", "put", "compress", how]
    try:
        subprocess.run([*command, tmp_path / "plain", "packed"], check=True)
    except FileNotFoundError:
        missing("doveadm")
    return (tmp_path / "packed").read_bytes()


def read_maildir(root, *files):
    (root / "box/cur").mkdir(parents=True)
    for number, data in enumerate(files):
        (root / f"box/cur/{number}:2,S").write_bytes(data)
    notes = []
    records = readers.read(root / "box", Options(given="ham", note=notes.append))
    return [each.body for each in records], notes


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("apple-base64.emlx", ["Bring a blanket on Sunday"]),
        ("apple-export-inbox.mbox", ["Bring a blanket", "Under the mat"]),
        ("dovecot-gzip.maildir", ["Discount pharmacy online", "Instant loan approved"]),
        ("outlook-unicode.msg", ["You have won a cruise"]),
    ],
)
@pytest.mark.parametrize("options", [Options(labelled=False), Options(given="spam")])
def test_other_programs_files_read_as_their_mail(name, texts, options):
    contents = [each.point().content for each in readers.read(CASES / name, options)]
    assert [each.splitlines()[-1] for each in contents] == texts
    assert not any("plist" in each or "Received:" in each for each in contents)


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_an_emlx_file_may_have_been_given_other_line_ends(end):
    data = (CASES / "apple-base64.emlx").read_bytes()
    mail = data[11 : 11 + 347]
    assert single.unwrap(data.replace(b"\n", end), "a.emlx") == mail.replace(b"\n", end)


def test_dovecots_compression_is_undone(packed, tmp_path):
    assert len(packed) < len(MAIL) / 10
    mails, notes = read_maildir(tmp_path, packed, packed[:-9])
    assert mails == [MAIL]
    assert "1:2,S: the compressed file is damaged" in notes[0]
    assert [r.body for r in readers.read(tmp_path / "packed", Options(labelled=False))] == [MAIL]


def test_unpacking_stops_at_the_limit(packed, tmp_path, monkeypatch):
    monkeypatch.setattr(single, "MAX_MAIL_BYTES", 100_000)
    mails, notes = read_maildir(tmp_path, packed)
    assert mails == []
    assert "too much for one mail" in notes[0]
    with pytest.raises(IllegalArgumentException, match="too much for one mail"):
        list(readers.read(tmp_path / "packed", Options(labelled=False)))


def test_a_compressed_mbox_is_read_and_a_compressed_table_is_not_taken_for_mail(tmp_path):
    (tmp_path / "box.xz").write_bytes(lzma.compress(b"From -\n%s\n" % MAIL * 2))
    (tmp_path / "rows.bz2").write_bytes(bz2.compress(b"label,text\nham,hello\n"))
    assert readers.load(tmp_path / "box.xz", Options(given="ham"))[1] == ["ham", "ham"]
    with pytest.raises(IllegalArgumentException, match=r"rows\.bz2: .* unpack it"):
        readers.load(tmp_path / "rows.bz2")


def test_what_is_no_mail_in_a_maildir_is_named_and_left_out(tmp_path):
    strays = [NOISE, gzip.compress(NOISE), b"", b"Shopping list\n", b"CRYPTED\x03\x07" + NOISE]
    mails, notes = read_maildir(tmp_path, *strays, MAIL)
    assert mails == [MAIL]
    assert [note.rpartition("/")[2] for note in notes] == [
        f"{number}:2,S: this is not a mail; left it out" for number in range(5)
    ]


@pytest.mark.parametrize("name", ["a.eml", "a.emlx", "a.msg", "a"])
def test_what_is_no_mail_is_never_learned(run, name):
    Path(name).write_bytes(NOISE)
    assert f": {name}: " in run("learn", "--spam", name, "--store", "s", status=65).stderr
    assert not Path("s").exists()


@given(st.integers(8, 2000), st.binary(min_size=1, max_size=8))
def test_a_damaged_outlook_file_is_read_or_refused_by_name(place, damage):
    data = (CASES / "outlook-unicode.msg").read_bytes()
    try:
        answer = single.unwrap(data[:place] + damage + data[place + len(damage) :], "a.msg")
    except IllegalArgumentException as error:
        answer = str(error).encode()
    assert answer.startswith(b"a.msg: this is not an Outlook") or b"MIME-Version" in answer


def test_outlooks_headers_html_and_attachments_are_kept(monkeypatch):
    header = (
        "Received: from a.example\r\n\tby b\r\nFrom: Zoë <z@a.example>\r\nContent-Type: x/y\r\n"
    )
    page = SimpleNamespace(file_name='a"\n.txt', mime_type="text/plain", file_bytes=b"Attached")
    stored = SimpleNamespace(
        properties=SimpleNamespace(str_prop_value={0x7D: header}.get),
        **{"sender": "Other", "subject": "Grüße", "sent_date": None, "attachments": [page]},
        **{"html_body": "<p>Schön</p>", "body": "Plain"},
    )
    monkeypatch.setattr(oxmsg.Message, "load", lambda _: stored)
    raw = single.unwrap((CASES / "outlook-unicode.msg").read_bytes(), "a.msg")
    assert raw.startswith(b"Received: from a.example\n\tby b\n")
    lines = {"Zoë <z@a.example>", "Grüße", "a .txt", "Schön", "Attached"}
    assert set(message.parse(raw).content.splitlines()) == lines


def test_outlook_files_name_their_extra(monkeypatch):
    monkeypatch.setitem(extras.MODULES, "outlook", ("not_installed",))
    with pytest.raises(IllegalArgumentException, match=r"unicode\.msg: .*'outlook' extra"):
        list(readers.read(CASES / "outlook-unicode.msg", Options(labelled=False)))
