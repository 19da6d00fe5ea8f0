"""`watch`, in a process of its own, while the server and the network misbehave."""

import os
import signal
import socket
import time
from functools import partial

import pytest
from imapclient import IMAPClient

from classifier.mail import Inbox
from classifier.mail.imap import HostedMailbox, login, watching
from classifier.mail.imap.connection import Connection
from classifier.mail.imap.connection import connected as session
from classifier.mail.imap.saved import SavedAccount
from tests.mail import dovecot
from tests.mail.imap.hosted import ham, spam
from tests.mail.imap.relay import Relay
from tests.mail.letters import fork, wait


class Watch:
    def __init__(self, account, directory):
        self._output, self._errors = directory / "output", directory / "errors"
        self._output.touch()
        self._errors.touch()
        streams = {"stdout": self._output, "stderr": self._errors}
        self.pid = fork("imap", "watch", "--store", account.store, **streams)

    def said(self):
        return self._output.read_text() + self._errors.read_text()

    def until(self, text):
        deadline = time.monotonic() + 90
        while text not in self.said():
            assert time.monotonic() < deadline, self.said()
            time.sleep(0.02)

    def status(self):
        pid, self.pid = self.pid, None
        return wait(pid)


@pytest.fixture
def watch(tmp_path, monkeypatch):
    for name in ("FIRST_PAUSE", "LONGEST_PAUSE", "LONGEST_WAIT"):
        monkeypatch.setattr(watching, f"{name}_SECONDS", 0.1)
    watches = []
    yield lambda account: watches.append(Watch(account, tmp_path)) or watches[-1]
    for each in watches:
        if each.pid:
            os.kill(each.pid, signal.SIGKILL)
            each.status()


def catches(account, watching, number):
    account.deliver(ham(number), spam(number))
    watching.until(f"Moved to Junk: sender{number}@deals")


def test_it_moves_spam_as_it_comes_until_it_is_stopped(either, watch):
    running = watch(either)
    catches(either, running, 100)
    catches(either, running, 101)
    os.kill(running.pid, signal.SIGINT)
    assert running.status() == 0
    assert either.mails("Junk")[25:] == [spam(100), spam(101)]


def test_from_python_it_reports_each_move_and_each_lost_connection(either, watch, monkeypatch):
    def stop(move):
        raise KeyboardInterrupt(move.sender)

    def wait_after_an_event(connection, seconds):
        next(events, lambda _: None)(connection)
        return original(connection, seconds)

    def cut(connection):
        socket.socket.shutdown(connection._client.socket(), socket.SHUT_RDWR)

    events = iter([lambda _: None, cut, lambda _: either.deliver(spam(100))])
    original, notes = Connection.wait, []
    monkeypatch.setattr(Connection, "wait", wait_after_an_event)
    with pytest.raises(KeyboardInterrupt, match="sender100@"):
        HostedMailbox(Inbox(either.store), stop, notes.append).watch()
    assert [note.partition(":")[0] for note in notes[1:]] == ["Will try again", "Watching again."]


def test_it_says_once_that_it_holds_back_a_flood_and_carries_on(connected, watch):
    connected.deliver(*map(spam, range(100, 151)))
    running = watch(connected)
    running.until("--force")
    for number in (200, 201, 202):
        catches(connected, running, number)
    assert len(connected.mails("Junk")) == 28
    assert running.said().count("still held back") == 1


def test_it_outlasts_a_restarted_server(account_on, servers, watch):
    servers("usual")
    with dovecot.open_directory() as directory:
        server = dovecot.ImapServer(directory)
        with server.running():
            account = account_on(server).fill()
            account.connect()
            account.client.logout()
            running = watch(account)
        running.until("Will try again")
        with server.running():
            account.client = server.client(account.user)
            catches(account, running, 100)
            running.until("Watching again")


def test_it_outlasts_a_connection_that_falls_silent(account, watch, monkeypatch):
    with Relay(account.server.port) as relay:
        account.connect("--port", relay.port)
        monkeypatch.setattr(login, "TIMEOUT_SECONDS", 1)
        running = watch(account)
        catches(account, running, 100)
        relay.silent_below = relay.connections
        catches(account, running, 101)
        assert "timed out" in running.said()


def test_it_asks_again_for_a_token_that_has_expired(account, watch):
    account.imap("connect", *account.login_flags("--token-command"))
    token = account.password_file.read_bytes()
    account.password_file.write_text("expired")
    running = watch(account)
    running.until("token of")
    account.password_file.write_bytes(token)
    catches(account, running, 100)


def test_it_stops_at_the_first_refusal_of_a_password(account, watch):
    with Relay(account.server.port) as relay:
        account.connect("--port", relay.port)
        account.password_file.write_text("changed")
        running = watch(account)
        assert running.status() == 77
        assert relay.connections == 2


def test_it_ends_when_the_account_is_disconnected(connected, watch):
    running = watch(connected)
    catches(connected, running, 100)
    connected.imap("disconnect")
    connected.deliver(spam(101))
    assert running.status() == 65
    assert spam(101) in connected.mails("INBOX")


@pytest.mark.parametrize("commands", [0, 1], ids=["as IDLE begins", "with another answer"])
def test_no_report_of_new_mail_is_slept_through(connected, monkeypatch, commands):
    saved = SavedAccount(connected.store)
    with session(saved.settings(), saved.secret()) as connection:
        connection.open("INBOX")
        assert not connection.wait(0.01)
        connected.deliver(spam(100))
        for _ in range(commands):
            connection.search("ALL")
        # A report that is missed would leave us here until the server's next one.
        check = IMAPClient.idle_check
        missed = partial(pytest.fail, "the report was missed")
        monkeypatch.setattr(IMAPClient, "idle_check", lambda c, s: check(c, s) or missed())
        assert connection.wait(30)
