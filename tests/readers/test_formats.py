"""Telling formats apart, folders, and the exercise's format."""

import gzip

import pytest

from classifier import Email, IllegalArgumentException, readers
from classifier.readers import Options

MAIL = b"From: a@example.org\nTo: b@example.org\nSubject: Lunch\n\nAt noon?\n"
MBOX = (b"From a@example.org Mon Jan  1 00:00:00 2024\n" + MAIL + b"\n") * 2
UNLABELLED = Options(labelled=False)


@pytest.fixture
def put(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return write


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_exercises_format(put, encoding, end):
    text = "\n#*#*# ham\na\x85é\nb\n#*#*# spam \n#*#*# ham\nc".replace("\n", end)
    records = list(readers.read(put("mails", text.encode(encoding))))
    assert [(r.source.rpartition(":")[2], r.label, list(r.body.counts)) for r in records] == [
        ("2", "ham", ["a\x85é", "b"]),
        ("5", "spam", []),
        ("6", "ham", ["c"]),
    ]


def test_an_exercise_mail_needs_its_label_only_for_training(put):
    path = put("mails", b"#*#*# ham\na\n#*#*#\nb\n")
    assert len(list(readers.read(path, UNLABELLED))) == 2
    with pytest.raises(IllegalArgumentException, match="line 3: add the label"):
        readers.load(path)


@pytest.mark.parametrize(
    "text", ["", "Dear Sam,\nSee you soon, then.\nBest, Kim\n", "From Russia with love\n", "{hi}"]
)
def test_a_text_file_is_one_input(put, text):
    path = put("letter.txt", text.encode())
    assert [record.body for record in readers.read(path, UNLABELLED)] == [Email(text)]
    with pytest.raises(IllegalArgumentException, match="no label"):
        readers.load(path)


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.eml", MAIL, 1),
        ("1234", MAIL, 1),
        ("a.eml.gz", gzip.compress(MBOX, mtime=0), 1),
        ("Inbox", MBOX, 2),
        ("a.gz", gzip.compress(MBOX, mtime=0), 2),
        ("box/cur/1:2,S", MAIL, 1),
    ],
    ids=range(6),
)
def test_mail_is_found_under_any_name(put, tmp_path, name, content, count):
    put(name, content)
    (tmp_path / "box/new").mkdir(parents=True)
    data, labels = readers.load(tmp_path / name.partition("/")[0], Options(given="spam"))
    assert labels == ["spam"] * count
    assert "At noon?" in data[0].content


@pytest.mark.parametrize(
    ("content", "message"),
    [(gzip.compress(MBOX, mtime=0)[:-20], "cut short"), (b"GIF89a" + bytes(99), "not text")],
    ids=["gzip", "picture"],
)
def test_what_cannot_be_read_is_refused(put, content, message):
    with pytest.raises(IllegalArgumentException, match=message):
        list(readers.read(put("file", content), UNLABELLED))


def test_subfolders_name_the_labels(put, tmp_path):
    put("README", b"about")
    put("ham/2024/b.txt", b"ham,spam\nham,eggs\n")
    put("ham/a.txt", "café at noon".encode("cp1252"))
    put("ham/.DS_Store", bytes(9))
    put("Spam/c.eml", MAIL)
    put("Spam/box/cur/1:2,S", MAIL)
    (tmp_path / "Spam/box/new").mkdir()
    (tmp_path / "ham/loop").symlink_to(tmp_path)
    notes = []
    data, labels = readers.load(tmp_path, Options(note=notes.append))
    assert labels == ["Spam", "Spam", "ham", "ham"]
    assert data[2:] == [Email("café at noon"), Email("ham,spam\nham,eggs\n")]
    assert "left out README" in notes[0]
    assert len(list(readers.read(tmp_path, UNLABELLED))) == 5


def test_a_folder_of_ham_does_not_include_the_junk_below_it(put, tmp_path):
    put("a.eml", MAIL)
    put("Junk/b.eml", MAIL)
    notes = []
    assert readers.load(tmp_path, Options(given="ham", note=notes.append))[1] == ["ham"]
    assert "left out Junk" in notes[0]
    with pytest.raises(IllegalArgumentException, match="no subfolders"):
        readers.load(tmp_path / "Junk")
