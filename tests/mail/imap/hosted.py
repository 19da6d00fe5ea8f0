"""An account on a test server, with a second client that does what its owner would."""

import re
from collections import Counter

from imapclient.imap_utf7 import encode

from classifier.mail import Inbox, Judge
from tests.mail.dovecot import PASSWORD
from tests.mail.letters import letter


def wire(raw):
    return raw.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def spam(number):
    return wire(letter("spam", number))


def ham(number):
    return wire(letter("ham", number))


def quoted(folder):
    return b'"%s"' % encode(folder)


class Hosted:
    def __init__(self, server, run, directory):
        self.server, self._run, self.store = server, run, directory / "store"
        self.user = server.new_user()
        self.client = server.client(self.user)
        self.password_file = directory / "password"
        self.password_file.write_text(PASSWORD + "\n", encoding="utf-8")

    def fill(self, inbox="INBOX", junk="Junk", count=25):
        self.add(inbox, *map(ham, range(count)), flags="\\Seen")
        self.add(junk, *map(spam, range(count)))
        return self

    def login_flags(self, secret="--password-command", port=None):
        place = ["--host", "127.0.0.1", "--port", port or self.server.port, "--user", self.user]
        command = [secret, f"cat {self.password_file}"] if secret else []
        return [*place, *command, "--ca-file", self.server.ca_file]

    def connect(self, *flags, **expected):
        return self.imap("connect", *self.login_flags(), *flags, **expected)

    def imap(self, *arguments, **expected):
        return self._run("imap", *arguments, "--store", self.store, **expected)

    def sweep(self, *flags, **expected):
        return self.imap("sweep", *flags, **expected)

    def counts(self):
        status = Inbox(self.store).status()
        return status.ham, status.spam

    def verdict(self, raw):
        with Judge(self.store) as judge:
            return judge.verdict(raw).tests

    def create(self, *folders):
        for folder in folders:
            _ok(self.client.create(quoted(folder)))

    def add(self, folder, *raws, flags="", date=None):
        for raw in raws:
            _ok(self.client.append(quoted(folder), f"({flags})", date, raw))

    def deliver(self, *raws, **how):
        self.add("INBOX", *raws, **how)

    def contents(self, folder):
        """UID -> the mail's bytes and its lasting flags."""
        _ok(self.client.select(quoted(folder), readonly=True))
        found = {}
        for item in _ok(self.client.uid("FETCH", "1:*", "(FLAGS BODY.PEEK[])")):
            if isinstance(item, tuple):
                flags = set(re.search(rb"FLAGS \((.*?)\)", item[0])[1].decode().split())
                uid = re.search(rb"UID (\d+)", item[0])[1].decode()
                found[uid] = item[1], frozenset(flags - {"\\Recent"})
        return found

    def mails(self, folder):
        return [raw for raw, _ in self.contents(folder).values()]

    def snapshot(self, folders=("INBOX", "Junk", "Trash")):
        return Counter((name, *mail) for name in folders for mail in self.contents(name).values())

    def flag(self, folder, raw, flags, sign="+"):
        self._on(folder, raw, "STORE", f"{sign}FLAGS", f"({flags})")

    def copy(self, source, raw, target):
        self._on(source, raw, "COPY", quoted(target))

    def move(self, source, raw, target):
        self._on(source, raw, "MOVE", quoted(target))

    def delete(self, folder, raw):
        self.flag(folder, raw, "\\Deleted")
        self._on(folder, raw, "EXPUNGE")

    def _on(self, folder, raw, command, *arguments):
        uid = max((uid for uid, (each, _) in self.contents(folder).items() if each == raw), key=int)
        _ok(self.client.select(quoted(folder)))
        _ok(self.client.uid(command, uid, *arguments))

    def renumber(self):
        """Give the inbox and Junk a new UIDVALIDITY, as when a server is restored from a backup."""
        self.client.logout()
        for folder in ("Maildir", "Maildir/.Junk"):
            path = self.server.home(self.user) / folder
            for file in path.glob("dovecot.*"):
                file.unlink()
            (path / "dovecot-uidlist").write_text("3 V7 N1\n")
        self.client = self.server.client(self.user)
        self.client.select("INBOX", readonly=True)
        assert self.client.response("UIDVALIDITY")[1] == [b"7"]

    def record_commands(self):
        """From now on, Dovecot logs what each new session sends and gets."""
        (self.server.home(self.user) / "commands").mkdir()
        (self.server.home(self.user) / "commands").chmod(0o777)

    def recorded(self, direction="in"):
        files = (self.server.home(self.user) / "commands").glob(f"*.{direction}")
        return "".join(file.read_text("latin-1") for file in sorted(files))


def _ok(answer):
    assert answer[0] == "OK", answer
    return answer[1]
