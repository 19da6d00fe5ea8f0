"""Dovecots with more and fewer extensions, and a keyring of the tests' own."""

from contextlib import ExitStack

import keyring
import keyring.backend
import pytest

from classifier.mail.imap import moving
from tests.mail import dovecot
from tests.mail.imap.hosted import Hosted

QUOTA = "mail_plugins = quota\nplugin {\n quota = maildir\n quota_rule = *:messages=53\n}"
SHARED = """
namespace {
  type = public
  prefix = Firma.
  location = maildir:~/public
}
"""
SERVERS = {
    "usual": {"extra": SHARED},
    # It has no MOVE, IDLE, CONDSTORE, NAMESPACE or special-use marks.
    "bare": {"capabilities": "IMAP4rev1 UIDPLUS", "folders": {}},
    "move only": {"capabilities": "IMAP4rev1 MOVE"},
    "unsafe": {"capabilities": "IMAP4rev1"},
    "quota": {"capabilities": "IMAP4rev1 UIDPLUS", "extra": QUOTA},
    "marked": {"folders": {"Ramsch": "\\Junk", "Weg": "\\Trash", "Spam": "\\Archive"}},
}


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 1

    def __init__(self):
        self.passwords = {}

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def delete_password(self, service, username):
        del self.passwords[service, username]


@pytest.fixture(autouse=True)
def own_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend := MemoryKeyring())
    return backend


@pytest.fixture(autouse=True)
def short_grace(monkeypatch):
    monkeypatch.setattr(moving, "GRACE_SECONDS", 0)


@pytest.fixture(scope="session")
def servers(missing):
    """Call with a name in `SERVERS` to get that server, which runs until the session ends."""
    started = {}
    with ExitStack() as stack:

        def get(name):
            if name not in started:
                assert dovecot.PROGRAM or missing("dovecot")
                started[name] = stack.enter_context(dovecot.imap_server(**SERVERS[name]))
            return started[name]

        yield get


@pytest.fixture
def account_on(servers, run, tmp_path_factory, started):
    """Call with a server or its name to get an account there, with empty folders."""
    accounts = []

    def make(server):
        found = servers(server) if isinstance(server, str) else server
        accounts.append(Hosted(found, run, tmp_path_factory.mktemp("account")))
        if server == "bare":
            accounts[-1].create("Junk", "Trash", "Sent")
        return accounts[-1]

    yield make
    for account in accounts:
        account.client.shutdown()


@pytest.fixture
def account(account_on):
    """An account with 25 hams and 25 spams, not yet connected."""
    return account_on("usual").fill()


@pytest.fixture
def connected(account):
    account.connect()
    return account


@pytest.fixture(params=["usual", "bare"])
def either(account_on, request):
    """A connected account, on a server with MOVE and on one without."""
    account = account_on(request.param).fill()
    account.connect()
    return account
