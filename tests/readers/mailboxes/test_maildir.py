from classifier.readers import Options
from classifier.readers.mailboxes import maildir


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"To: {name}")


def test_a_maildir_is_its_own_cur_and_new(tmp_path):
    make(tmp_path, "cur/1:2,S", "new/2", "cur/3.Tom,S=9:2,Sa", "cur/4:2,ST", "cur/5!2,T", "tmp/6")
    make(tmp_path, "dovecot.index", "cur/.hidden", ".Junk/cur/7", "Sent/cur/8")
    notes = []
    records = list(maildir.read(tmp_path, Options(note=notes.append)))
    assert [each.body[4:] for each in records] == [b"cur/1:2,S", b"new/2", b"cur/3.Tom,S=9:2,Sa"]
    assert ".Junk, Sent" in notes[0]
    assert "2 deleted" in notes[1]


def test_mail_that_is_renamed_meanwhile_is_read_once(tmp_path):
    make(tmp_path, "new/1", "new/2", "cur/3:2,", "cur/4:2,", "cur/5:2,")
    records = maildir.read(tmp_path, Options())
    assert next(records).body[4:] == b"new/1"
    for old, new in [("new/1", "1:2,S"), ("new/2", "2:2,S"), ("cur/3:2,", "3:2,T")]:
        (tmp_path / old).rename(tmp_path / "cur" / new)
    (tmp_path / "cur/4:2,").unlink()
    assert [each.body[4:] for each in records] == [b"new/2", b"cur/5:2,"]


def test_a_folder_with_a_label_named_new_is_no_maildir(tmp_path):
    make(tmp_path, "copy/new/1", "labels/new/1", "labels/old/1")
    assert maildir.recognises(tmp_path / "copy")
    assert not maildir.recognises(tmp_path / "labels")
