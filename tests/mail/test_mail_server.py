"""The recipe for Postfix with Dovecot, from SMTP to IMAP."""

import os
import re
import signal
from contextlib import contextmanager

import pytest

from tests.mail.dovecot import open_directory
from tests.mail.letters import letter
from tests.mail.mailserver import MailServer, command_for_any_account

HAM, SPAM = letter("ham", 900), letter("spam", 900)


@pytest.fixture(scope="module")
def command(program, missing):
    for name in ("postfix", "dovecot", "sievec", "spamc"):
        program(name)
    if os.geteuid() != 0:
        missing("the right to start Postfix, which only root has,")
    with open_directory() as folder:
        yield command_for_any_account(folder)


@contextmanager
def installed(command):
    with open_directory() as root:
        server = MailServer(root, command)
        hams, spams = ([letter(label, n) for n in range(60)] for label in ("ham", "spam"))
        server.maildir("postmaster@example.org", INBOX=hams, Junk=spams)
        try:
            server.install()
            yield server
        finally:
            server.stop()
            for log in root.glob("*.log"):  # pytest shows these after a failure.
                print(log.read_text())


@pytest.fixture(scope="module")
def server(command):
    with installed(command) as server:
        server.start_classifier()
        server.start_mail()
        yield server


def folders(server, mail, *users):
    return [folder for folder, _ in server.deliver(mail, *users)]


def next_issue(mail):
    """Another mail of the same kind."""
    return mail.replace(b"Message-ID: <", b"Message-ID: <next.") + b"See you next week.\n"


def lessons(server, user):
    """What the server's log says that the user has taught."""
    server.deliver(HAM, "postmaster@example.org")  # By then, the earlier lines are written.
    return re.findall(rf"TELL user={user} told=(\w+)", server.log("classifier"))


def test_spam_lands_in_junk_and_ham_in_the_inbox(server):
    users = "ann@example.org", "bob@example.org"
    assert folders(server, SPAM, *users) == ["Junk", "Junk"]
    for folder, mail in server.deliver(b"X-Spam-Flag: YES\n" + HAM, *users):
        assert (folder, b"X-Spam-Flag" in mail, mail.endswith(HAM)) == ("INBOX", False, True)
        assert b"X-Spam-Status: No" in mail
    assert not server.path("/var/lib/classifier-users/ann@example.org").exists()
    assert "Error" not in server.log("dovecot")


def test_a_mail_too_large_for_spamcs_default_is_judged(server):
    ((_, mail),) = server.deliver(SPAM + b"cheap pills\n" * 100_000, "ann@example.org")
    assert b"X-Spam-Status" in mail


@pytest.mark.parametrize(
    ("mail", "wrong", "right"),
    [(HAM, "INBOX", "Junk"), (SPAM, "Junk", "INBOX")],
    ids=["into Junk", "out of Junk"],
)
def test_one_move_changes_the_next_verdict_for_that_user_alone(server, mail, wrong, right):
    mover, other = f"likes-{right.lower()}@example.org", "bob@example.org"
    assert folders(server, mail, mover, other) == [wrong, wrong]
    server.move_last(mover, wrong, right)
    assert folders(server, next_issue(mail), mover, other) == [right, wrong]


def test_a_user_who_has_taught_only_spam_keeps_useful_verdicts(server):
    user = "tidy@example.org"
    with server.imap(user) as client:
        for number in range(100, 130):
            client.append("Junk", None, None, letter("spam", number))
    assert lessons(server, user) == ["spam"] * 30
    assert b"tests=HAM" in server.deliver(HAM, user)[0][1]
    assert folders(server, SPAM, user) == ["Junk"]


def test_only_a_move_to_wanted_mail_teaches_ham(server):
    user = "sorter@example.org"
    for target in ("Spam", "Papierkorb", "Attic", '"&BBoEPgRABDcEOAQ9BDA-"', "Junk.old"):
        server.deliver(SPAM, user)
        server.move_last(user, "Junk", target)
    server.deliver(HAM, user)
    server.move_last(user, "INBOX", "Archive")
    assert lessons(server, user) == []
    server.deliver(SPAM, user)
    server.move_last(user, "Junk", '"--help; $(offers)"')
    assert lessons(server, user) == ["ham"]


def test_the_nightly_job_teaches_the_store_that_judges(server):
    known = letter("ham", 500)
    server.maildir("keeper@example.org", INBOX=[known], Junk=[letter("spam", 500)])
    server.shell("/etc/cron.daily/classifier")
    keeper, other = server.deliver(known, "keeper@example.org", "bob@example.org")
    assert (b"LEARNED" in keeper[1], b"LEARNED" in other[1]) == (True, False)


def test_every_mail_arrives_while_the_server_is_hung_or_stopped(server):
    user = "patient@example.org"
    server.stop("classifier")
    for forged, mail in [(b"", SPAM), (b"X-Spam-Flag: YES\n", HAM)]:
        ((folder, arrived),) = server.deliver(forged + mail, user)
        assert (folder, arrived.endswith(mail)) == ("INBOX", True)
    server.move_last(user, "INBOX", "Junk")
    process = server.start_classifier()
    os.killpg(process.pid, signal.SIGSTOP)
    try:
        ((folder, arrived),) = server.deliver(SPAM, user)
    finally:
        os.killpg(process.pid, signal.SIGCONT)
    assert (folder, arrived.endswith(SPAM)) == ("INBOX", True)


def test_the_milter_marks_spam_and_lets_mail_pass_without_the_server(command, program):
    program("spamass-milter")
    with installed(command) as server:
        config = server.path("/etc/dovecot/conf.d/95-classifier.conf")
        config.write_text(re.sub("sieve_before.*", "", config.read_text()))
        server.start_classifier()
        server.start_milter()
        server.start_mail()
        ((_, spam),) = server.deliver(SPAM, "ann@example.org")
        ((_, ham),) = server.deliver(b"X-Spam-Flag: YES\n" + HAM, "ann@example.org")
        assert (b"X-Spam-Flag: YES" in spam, b"X-Spam-Flag: YES" in ham) == (True, False)
        assert b"X-Spam-Status: No" in ham
        assert "user=ann@example.org verdict=spam" in server.log("classifier")
        server.stop("classifier")
        assert server.deliver(SPAM, "ann@example.org")[0][1].endswith(SPAM)
