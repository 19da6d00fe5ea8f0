import pytest
from hypothesis import given
from hypothesis import strategies as st
from imapclient import imap_utf7

from classifier.readers.mailboxes import roles


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("inbox", "INBOX|Posteingang"),
        (
            "junk",
            "Junk-E-Mail|Spamverdacht|Courrier indésirable|Courrier inde\u0301sirable|Bulk Mail",
        ),
        ("junk", "Junk-1|INBOX.Spam|[Gmail]/Spam|Junk/2024|СПАМ|迷惑メール"),
        ("trash", "Papierkorb|Bin|Deleted Items|Trash/Work|Trash/Junk|ゴミ箱"),
        ("sent", "Sent|sent-mail|Gesendete Elemente|Sent/2023"),
        ("drafts", "Entwürfe|Unsent Messages|Templates"),
        ("shared", "shared/bob/INBOX|Other Users/kim/Junk|#public/News"),
        ("view", "[Gmail]/All Mail"),
        ("ham", "Archive|INBOX.Work|2024|Presents|Binary|Public|Not spam|Junk/No spam|Spamalot"),
        ("unclear", "Spam reports|Junk/Keep|Quarantine"),
    ],
)
def test_a_folders_name_tells_its_role(role, names):
    assert {n: roles.of_imap_name(n) for n in names.split("|")} == dict.fromkeys(
        names.split("|"), role
    )


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
def test_names_are_decoded_as_imap_encodes_them(name):
    assert roles.decode_name(imap_utf7.encode(name).decode()) == name


def test_a_name_that_only_looks_encoded_stays():
    assert roles.decode_name("R&D-2024") == "R&D-2024"
