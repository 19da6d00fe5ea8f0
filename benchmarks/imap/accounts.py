"""Accounts on the tests' Dovecot, and how each contender is run on one."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.measure import CLASSIFIER, Command, Run, measure

dovecot: Any = import_module("tests.mail.dovecot")  # The tests have no type annotations.

# isbg can only send a password in ASCII.
_PASSWORD = "benchmark"
_PASSDB = f"passdb {{\n driver = static\n args = password={_PASSWORD}\n}}"
_MBSYNC = """
FSync {fsync}

IMAPStore far
Host localhost
Port {port}
User {user}
Pass {password}
AuthMechs PLAIN
SSLType IMAPS
CertificateFile {ca_file}

MaildirStore near
Path {folder}/
Inbox {folder}/INBOX

Channel all
Far :far:
Near :near:
Patterns INBOX Junk
Create Near
Sync Pull
SyncState *
"""


@contextmanager
def running_server() -> Iterator[Any]:
    with dovecot.imap_server(extra=_PASSDB) as server:
        yield server


class Account:
    """A new account, whose clients reach it at `port`."""

    def __init__(self, server: Any, port: int, work: Path) -> None:
        self.server, self.port, self.user = server, port, server.new_user()
        self.folder = work / self.user
        self.folder.mkdir()
        self._count = 0

    def fill(self, folder: str, raws: Iterable[bytes], flags: str = "") -> None:
        """Put mail in INBOX or Junk, and have Dovecot index it, as it would on delivery."""
        with self.server.client(self.user) as client:
            client.select(folder)
            place = self.server.home(self.user) / "Maildir" / f".{folder}".removeprefix(".INBOX")
            for raw in raws:
                self._count += 1
                size = len(raw) + raw.count(b"\n") - raw.count(b"\r\n")
                file = place / "cur" / f"{self._count}.M1P1.bench,S={len(raw)},W={size}:2,{flags}"
                file.write_bytes(raw)
                shutil.chown(file, dovecot.MAIL_USER)
            client.select(folder)

    def count(self, folder: str) -> int:
        with self.server.client(self.user) as client:
            return int(client.select(folder, readonly=True)[1][0])

    def command(self, *arguments: str | Path) -> Command:
        return [CLASSIFIER, "imap", *arguments, "--store", self.folder / "store"]

    def connect(self) -> Run:
        flags = ["--host", "localhost", "--port", str(self.port), "--user", self.user]
        flags += ["--password-command", f"echo {_PASSWORD}", "--ca-file", self.server.ca_file]
        return measure(self.command("connect", *flags), repeat=1)

    def mbsync(self, fsync: str) -> Run:
        """Fetch all its mail into a new Maildir. `fsync` is "yes", the default, or "no"."""
        config, folder = self.folder / "mbsyncrc", self.folder / f"fetched-{fsync}"
        folder.mkdir()
        login = {"port": self.port, "user": self.user, "password": _PASSWORD, "fsync": fsync}
        config.write_text(_MBSYNC.format(**login, ca_file=self.server.ca_file, folder=folder))
        run = measure(["mbsync", "--quiet", "--config", config, "all"], repeat=1)
        if len(list(folder.glob("*/*/*"))) != self._count:
            raise RuntimeError("mbsync did not fetch every mail")
        return run

    def isbg(self, spamd_socket: Path) -> Run:
        """Sweep the inbox through spamc, which is isbg's quickest way."""
        spamc = self.folder / "spamc"
        spamc.write_text(f'#!/bin/sh\nexec {shutil.which("spamc")} -U {spamd_socket} "$@"\n')
        spamc.chmod(0o755)
        place = [f"PATH={self.folder}:{os.environ['PATH']}", f"XDG_CACHE_HOME={self.folder}"]
        flags = ["--imaphost", "localhost", "--imapport", str(self.port), "--imapuser", self.user]
        flags += ["--imappasswd", _PASSWORD, "--spaminbox", "Junk", "--partialrun", "0"]
        flags += ["--spamc", "--noreport", "--delete", "--expunge", "--maxsize", "2000000"]
        run = measure(["env", *place, "isbg", *flags], repeat=1)
        if not self.count("Junk"):
            raise RuntimeError(f"isbg moved no spam: {run.output}")
        return run


def shortened(raw: bytes, number: int) -> bytes:
    """A small mail of its own: this one's sender, subject and first words."""
    head, _, body = raw.partition(b"\n\n")
    fields = b"".join(re.findall(rb"(?m)^(?:From|Subject):.*\n", head))
    return b"%sMessage-ID: <%d@example.org>\n\n%s\n" % (fields, number, body[:200])
