"""Answers that RFC 3501 allows, and that Dovecot does not give."""

import imaplib

from classifier.mail.imap import answers, errors
from classifier.mail.imap.connection import Connection
from tests.mail.imap.hosted import spam


def test_items_may_come_in_any_order_among_other_news():
    lines = [
        b'1 (INTERNALDATE " 2-Jan-1970 01:00:00 +0100" RFC822.SIZE 44 UID 7)',
        b"2 (UID 8 FLAGS (\\Seen))",
        b"3 (UID 9 RFC822.SIZE 5 INTERNALDATE NIL)",
    ]
    assert [each[:3] for each in answers.copies(lines)] == [(7, 44, 86400), (9, 5, 0)]
    fetched = [(b"1 (BODY[]<0> {6}", b" UID 1"), b" UID 7)", lines[1], b"3 (UID 9 BODY[] NIL)"]
    assert answers.literals(fetched) == {7: b" UID 1"}


def test_a_structure_that_is_nested_without_end_is_not_read():
    assert answers.items([b"1 (UID 7 BODYSTRUCTURE %s)" % (b"(" * 5000 + b")" * 5000)], 7) == {}


def test_a_server_that_repeats_the_password_is_not_quoted():
    try:
        with errors.translated("host", "hörse"):
            raise imaplib.IMAP4.error("Wrong: hörse".encode())
    except errors.RefusedError as error:
        message = str(error)
    assert message == "host: Wrong: ***"


def test_one_mail_that_the_server_refuses_does_not_hold_up_the_rest(connected, monkeypatch):
    connected.deliver(spam(100), spam(102), spam(101))  # The last one gets the UID 28.
    original = imaplib.IMAP4.uid

    def refuse(self, command, *arguments):
        if command == "FETCH" and "PEEK" in arguments[1] and "28" in arguments[0].split(","):
            return "NO", [reason]
        return original(self, command, *arguments)

    monkeypatch.setattr(imaplib.IMAP4, "uid", refuse)
    reason = b"[UNAVAILABLE] Try later"
    assert "Try later" in connected.sweep(status=75).stderr
    reason = b"It is corrupt"
    assert connected.sweep().stdout.count("Moved") == 2
    assert connected.mails("INBOX")[25:] == [spam(101)]


def test_a_copy_that_cannot_be_confirmed_is_not_made_again(account_on, monkeypatch):
    account = account_on("bare").fill()
    account.connect()
    account.deliver(spam(100))
    monkeypatch.setattr(Connection, "move", lambda *_: account.add("Junk", spam(100) + b"Altered"))
    account.sweep()
    account.sweep()
    assert account.mails("INBOX")[25:] == [spam(100)]
    assert len(account.mails("Junk")) == 26


def test_a_folder_that_cannot_be_opened_is_left_out_with_a_note(account, monkeypatch):
    account.create("Locked")
    original = imaplib.IMAP4.status

    def refuse(self, folder, items):
        return ("NO", [b"Denied"]) if b"Locked" in folder else original(self, folder, items)

    monkeypatch.setattr(imaplib.IMAP4, "status", refuse)
    assert account.connect().stderr.count("left out the folder Locked") == 1
    assert account.counts() == (25, 25)
