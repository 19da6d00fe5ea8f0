"""What users stored with a release. That release wrote the files here, so never write them anew."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from classifier import Email
from classifier.mail import Inbox, Judge
from classifier.mail.store.stored_mail import to_stored
from classifier.readers import Record

HERE = Path(__file__).parent
IDENTITIES = json.loads((HERE / "store-1-identities.json").read_text())


def mail(name):
    return (HERE / "store-1-mail" / name).read_bytes()


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(HERE / "store-1", tmp_path / "store")


@pytest.mark.parametrize("name", IDENTITIES)
def test_a_mail_has_the_identity_that_store_1_gave_it(name):
    assert to_stored(mail(name)).identity.hex() == IDENTITIES[name]


def test_store_1_knows_its_mail_and_judges_by_its_model(store):
    with Judge(store) as judge:
        for name in IDENTITIES:
            assert judge.verdict(mail(name)).tests == f"{name.split('-')[0].upper()},LEARNED"
        new = judge.verdict(b"Subject: notes\n\nmeeting agenda minutes lunch draft review budget\n")
    assert (new.label, new.trouble) == ("ham", "")


def test_store_1_keeps_its_labels_and_its_correction_when_it_learns_more(store):
    Inbox(store).learn([Record(text, "ham", Email(text)) for text in ("piano", "garden")])
    status = Inbox(store).status()
    assert (status.ham, status.spam) == (15 + 2, 11)
    with closing(sqlite3.connect(store / "mail.db")) as database:
        corrected = database.execute("SELECT identity, label FROM mail WHERE correction").fetchall()
    assert corrected == [(bytes.fromhex(IDENTITIES["ham-corrected.eml"]), "ham")]
