"""Wherever a run is killed or cut off, the next one leaves the mailbox as a clean run would."""

import imaplib
import itertools
import os
import random
import signal
import socket
import time
from collections import Counter

import pytest

from classifier.mail.imap import moving
from classifier.mail.imap.connection import Connection
from classifier.mail.imap.errors import ServerError
from classifier.mail.imap.ledger import Ledger
from tests.mail.imap.hosted import ham, spam
from tests.mail.letters import fork, wait

# A moment is just before or after a write to the server, a read from it, or a commit.
MOMENTS = [(imaplib.IMAP4, "send"), (imaplib.IMAP4, "_command_complete"), (Ledger, "commit")]


def at_moment(number, disaster, counter=None):
    """Returns what makes a process meet the disaster at that moment."""

    def prepare():
        moments, sockets = itertools.count(), []

        def passes():
            if counter:
                with counter.open("a") as file:
                    file.write(".")
            if next(moments) == number:
                disaster(sockets[-1])

        def watched(original):
            def call(self, *arguments):
                if isinstance(self, imaplib.IMAP4):
                    sockets.append(self.sock)
                passes()
                result = original(self, *arguments)
                passes()
                return result

            return call

        for owner, name in MOMENTS:
            setattr(owner, name, watched(getattr(owner, name)))

    return prepare


def kill(_):
    os.kill(os.getpid(), signal.SIGKILL)


def cut(connection):
    socket.socket.shutdown(connection, socket.SHUT_RDWR)


def sessions_end(account):
    """Stands in for the grace period: returns when the server has done all that it was told."""
    log = account.server.directory / "log"
    while (text := log.read_text()).count(f"Login: user=<{account.user}>") > 1 + sum(
        f"imap({account.user})" in line and "Disconnected" in line for line in text.splitlines()
    ):
        time.sleep(0.01)


def test_a_hundred_disasters_lose_double_and_alter_nothing(either, tmp_path):
    """Half of them are on a server with MOVE, and half on one without."""
    chance, expected, outcomes = random.Random(0), either.snapshot(), Counter()
    counter, moments = tmp_path / "moments", None
    for number in itertools.count(100, 2):
        if outcomes.total() == 50:
            break
        either.deliver(spam(number), spam(number + 1), flags="$Work")
        either.deliver(ham(number), flags="\\Deleted")
        expected["Junk", spam(number), frozenset(["$Work"])] += 1
        expected["Junk", spam(number + 1), frozenset(["$Work"])] += 1
        expected["INBOX", ham(number), frozenset(["\\Deleted"])] += 1
        if moments is None:  # A clean run counts them.
            prepare = at_moment(None, None, counter)
        else:
            prepare = at_moment(chance.randrange(moments), chance.choice([kill, kill, cut]))
        status = wait(fork("imap", "sweep", "--store", either.store, prepare=prepare))
        moments = counter.stat().st_size
        if status:
            outcomes[status] += 1
        sessions_end(either)
        either.sweep()
        assert either.snapshot() == expected
    assert outcomes.keys() == {-signal.SIGKILL, 75}
    assert either.counts() == (25, 25)


@pytest.fixture
def stop_after(monkeypatch):
    """Call with a method of `Connection` to lose the connection once, just after it."""

    def arm(name):
        original = getattr(Connection, name)

        def fail(*arguments):
            monkeypatch.setattr(Connection, name, original)
            original(*arguments)
            raise ServerError("cut off")

        monkeypatch.setattr(Connection, name, fail)

    return arm


def test_an_undo_that_is_cut_off_is_finished_by_the_next_run(either, stop_after):
    either.deliver(spam(100))
    before = either.snapshot()
    either.sweep()
    stop_after("move")
    either.imap("undo", status=75)
    assert either.sweep().stdout.startswith("Moved to INBOX")
    assert either.snapshot() == before
    assert either.counts() == (25, 25)


def test_a_mail_that_is_read_between_copy_and_removal_stays(account_on, stop_after):
    account = account_on("bare").fill()
    account.connect()
    account.deliver(spam(100), spam(101))
    stop_after("move")
    account.sweep(status=75)
    account.flag("INBOX", spam(100), "\\Seen")
    account.sweep()
    assert account.mails("INBOX")[25:] == [spam(100)]
    assert account.mails("Junk")[25:] == [spam(101)]


def test_no_original_is_removed_once_its_copy_is_gone(account_on, stop_after):
    account = account_on("bare").fill()
    account.connect()
    account.deliver(spam(100))
    stop_after("move")
    account.sweep(status=75)
    account.delete("Junk", spam(100))
    account.sweep()
    assert (account.mails("INBOX") + account.mails("Junk")).count(spam(100)) == 1


def test_old_uids_remove_nothing_from_a_folder_that_was_made_anew(account_on, stop_after):
    account = account_on("bare").fill()
    account.connect()
    account.deliver(spam(100))
    stop_after("move")
    account.sweep(status=75)
    account.delete("INBOX", spam(100))
    account.deliver(ham(100))
    account.renumber()
    before = account.snapshot()
    account.sweep()
    assert account.snapshot() == before


def test_a_mail_that_is_brought_back_before_the_next_run_stays(connected, stop_after):
    connected.deliver(spam(100))
    stop_after("move")
    connected.sweep(status=75)
    connected.move("Junk", spam(100), "INBOX")
    assert connected.sweep().stdout == ""
    assert connected.verdict(spam(100)) == "HAM,LEARNED"


def test_the_next_run_lets_the_server_finish_first(connected, stop_after, monkeypatch):
    connected.deliver(spam(100))
    stop_after("move")
    connected.sweep(status=75)
    monkeypatch.setattr(moving, "GRACE_SECONDS", 1000)
    monkeypatch.setattr(moving.time, "sleep", (pauses := []).append)
    connected.sweep()
    assert 500 < max(pauses) <= 1000
