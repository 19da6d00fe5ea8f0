"""Logging in, secrets, and what `connect` takes each folder for."""

import logging
import stat

import keyring
import keyring.backends.fail
import pytest
from imapclient import IMAPClient

from classifier.mail import Inbox
from classifier.mail.imap import HostedMailbox, Settings, login, secrets
from tests.mail import dovecot
from tests.mail.dovecot import PASSWORD
from tests.mail.imap.hosted import ham, spam, wire
from tests.mail.letters import records


def test_it_learns_the_folders_and_changes_nothing(account):
    account.create("Work", "Drafts", "Firma.Team", "Trash.Old")
    account.add("Work", ham(30))
    for number, folder in enumerate(["Drafts", "Firma.Team", "Trash", "Trash.Old"], 31):
        account.add(folder, ham(number))
    account.add("Sent", wire(b"From: me@home.example\nTo: kim@far.example\nSubject: Hi\n\nHello\n"))
    before = account.snapshot()
    account.record_commands()
    result = account.connect()
    assert account.counts() == (26, 25)
    assert "kim@far.example" in Inbox(account.store).senders()
    assert "Ham: INBOX, Work\nSpam: Junk\nCorrespondents: Sent\n" in result.stderr
    assert "Expect it to catch" in result.stdout
    assert account.snapshot() == before
    verbs = {line.replace(" UID", "").split()[2] for line in account.recorded().splitlines()}
    reading = {"CAPABILITY", "LIST", "NAMESPACE", "STATUS", "EXAMINE", "SEARCH", "FETCH", "LOGOUT"}
    assert {"FETCH"} < verbs <= reading


def test_the_newest_mail_is_learned_first(account_on):
    account = account_on("usual")
    for number in range(6):
        account.deliver(ham(number), date=f'"0{9 - number}-Jan-2024 00:00:00 +0000"')
    server = account.server
    settings = Settings(
        host="localhost", port=server.port, user=account.user, ca_file=str(server.ca_file)
    )
    shown = []
    mailbox = HostedMailbox(Inbox(account.store, max_mails=4))
    mailbox.connect(settings, lambda: PASSWORD, lambda *progress: shown.append(progress))
    assert shown == [(1, 4), (2, 4), (3, 4), (4, 4)]
    older = records("ham", [4, 5])
    assert Inbox(account.store).forget(older) == {"unknown": 2}
    assert account.counts() == (4, 0)


def test_marks_come_before_names(account_on):
    account = account_on("marked").fill(inbox="Spam", junk="Ramsch")
    account.create("Weg.Alt")
    account.add("Weg.Alt", ham(40))
    assert "Spam will be moved to Ramsch." in account.connect().stderr
    assert account.counts() == (25, 25)


def test_without_marks_names_in_any_language_tell(account_on, servers):
    account = account_on(servers("bare"))
    account.create("Courrier indésirable", "Корзина", "仕事")
    account.fill("仕事", "Courrier indésirable").add("Корзина", ham(40))
    account.connect()
    assert account.counts() == (25, 25)
    account.deliver(spam(100))
    assert account.sweep().stdout.startswith("Moved to Courrier indésirable: ")
    assert spam(100) in account.mails("Courrier indésirable")


def test_without_a_junk_folder_it_asks_for_one(account_on, servers):
    account = account_on(servers("bare"))
    account.create("Mist", "Trash")
    account.fill(junk="Mist")
    assert "name one with --junk. The folders are: INBOX, " in account.connect(status=65).stderr
    for wrong in ("INBOX", "Trash", "Nowhere"):
        assert "not a folder that spam can" in account.connect("--junk", wrong, status=65).stderr
    account.connect("--junk", "mist")
    assert account.counts() == (25, 25)


def test_a_server_with_no_safe_way_to_move_is_refused(account_on):
    account = account_on("unsafe")
    assert "neither MOVE nor UIDPLUS" in account.connect(status=65).stderr
    assert not account.store.exists()


def test_a_typed_password_is_only_in_the_keyring(account, own_keyring, caplog):
    caplog.set_level(logging.DEBUG)
    result = account.imap("connect", *account.login_flags(secret=None), input=PASSWORD + "\n")
    assert list(own_keyring.passwords.values()) == [PASSWORD]
    account.deliver(spam(100))
    assert "Moved to Junk" in account.sweep().stdout
    assert "battery" not in result.output + caplog.text
    assert "AUTHENTICATE" not in caplog.text
    for file in account.store.iterdir():
        assert b"battery" not in file.read_bytes()
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert account.user in account.imap("disconnect").stdout
    assert own_keyring.passwords == {}
    assert "no account is connected" in account.sweep(status=65).stderr
    assert account.counts() == (25, 25)


def test_connecting_again_with_a_command_takes_the_password_out(account, own_keyring):
    account.imap("connect", *account.login_flags(secret=None), input=PASSWORD)
    account.deliver(spam(100))
    account.connect()
    assert own_keyring.passwords == {}
    assert "Moved to Junk" in account.sweep().stdout


def test_trouble_with_the_keyring_is_one_line(account, own_keyring, monkeypatch):
    flags = account.login_flags(secret=None)
    assert "--password-command" in account.imap("connect", *flags, status=64).stderr
    account.imap("connect", *flags, input=PASSWORD)
    own_keyring.passwords.clear()
    assert "has lost the password" in account.sweep(status=77).stderr
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
    assert "locked or out of reach" in account.sweep(status=75).stderr
    assert "no keyring" in account.imap("connect", *flags, status=65).stderr


def test_a_wrong_password_is_not_shown_or_kept(account, own_keyring):
    flags = account.login_flags(secret=None)
    result = account.imap("connect", *flags, input="hunter2\n", status=77)
    assert "was refused" in result.stderr
    assert "hunter2" not in result.output
    assert not own_keyring.passwords
    assert not account.store.exists()


@pytest.mark.parametrize(
    ("command", "said"),
    [("echo hunter2; exit 3", "status 3"), ("true", "printed nothing"), ("exec sleep 9", "finish")],
)
def test_a_failing_command_is_never_quoted(account, command, said, monkeypatch):
    if said == "finish":
        monkeypatch.setattr(secrets, "_COMMAND_TIMEOUT_SECONDS", 0.05)
    result = account.connect("--password-command", command, status=75)
    assert said in result.stderr
    assert "hunter2" not in result.output


@pytest.mark.parametrize(
    ("mechanisms", "flag"),
    [
        ("plain xoauth2", "--token-command"),
        ("plain oauthbearer", "--token-command"),
        ("plain", "--password-command"),
    ],
)
def test_it_logs_in_as_the_server_allows(mechanisms, flag, run, servers, monkeypatch):
    servers("usual")
    # Dovecot always offers AUTH=PLAIN beside the LOGIN command, but not every server does.
    offers = IMAPClient.has_capability
    monkeypatch.setattr(IMAPClient, "has_capability", lambda *a: "PLAIN" not in a[1] and offers(*a))
    with dovecot.imap_server(extra=f"auth_mechanisms = {mechanisms}") as server:
        (server.directory / "passwords").write_text("all:{PLAIN}abc123\n")
        flags = ["--host", "localhost", "--port", server.port, "--ca-file", server.ca_file]
        result = run("imap", "connect", *flags, "--user", "me", flag, "echo abc123")
        assert "All mail is unsure until" in result.stdout


def test_the_certificate_must_be_trusted_and_name_the_host(account, tmp_path):
    other, _ = dovecot.certificate(tmp_path)
    assert "--ca-file" in account.imap("connect", *account.login_flags()[:-2], status=75).stderr
    assert "not trusted" in account.connect("--ca-file", other, status=75).stderr
    assert "mismatch" in account.connect("--host", "127.1", status=75).stderr
    assert "PEM" in account.connect("--ca-file", account.password_file, status=65).stderr
    assert "nowhere.pem" in account.connect("--ca-file", "nowhere.pem", status=66).stderr


def test_only_port_143_starts_in_plain_text(account, monkeypatch, tmp_path):
    port = account.server.plain_port
    assert "does not speak TLS" in account.connect("--port", port, status=75).stderr
    monkeypatch.setattr(login, "STARTTLS_PORT", port)
    other, _ = dovecot.certificate(tmp_path)
    assert "not trusted" in account.connect("--port", port, "--ca-file", other, status=75).stderr
    account.connect("--port", port)
    assert account.counts() == (25, 25)


def test_it_never_logs_in_without_tls(run, monkeypatch, servers):
    servers("usual")
    with dovecot.open_directory() as directory:
        server = dovecot.ImapServer(directory, extra="ssl = no")
        server.port = server.plain_port
        monkeypatch.setattr(login, "STARTTLS_PORT", server.port)
        flags = ["--host", "127.0.0.1", "--port", server.port, "--password-command", "echo a"]
        with server.running():
            assert "no STARTTLS" in run("imap", "connect", *flags, "--user", "a", status=75).stderr
        assert "user=<a>" not in (directory / "log").read_text()


def test_one_store_has_one_account(connected):
    assert "imap disconnect" in connected.connect("--user", "other", status=65).stderr


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["--host", "imaps://localhost"], 65, "bare name"),
        (["--user", "a\r\nb"], 65, "control character"),
        (["--token-command", "true"], 64, "not both"),
    ],
)
def test_mistakes_in_the_flags(account, flags, status, said):
    assert said in account.connect(*flags, status=status).stderr


def test_a_damaged_ledger_is_named(connected):
    (connected.store / "imap.db").write_bytes(b"junk" * 999)
    assert "imap.db: this is damaged" in connected.sweep(status=65).stderr
