"""Postfix and Dovecot on loopback, set up from the text of docs/mail-recipes.md.

Every path of the recipe is moved under a folder of our own, and `nobody` stands in for `vmail`.
Postfix has no SMTP client and looks up no names, so no mail can leave.
"""

import grp
import imaplib
import os
import pwd
import re
import shlex
import shutil
import smtplib
import stat
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import classifier
from tests.mail.dovecot import free_port

PAGE = (Path(__file__).parents[2] / "docs" / "mail-recipes.md").read_text()
ACCOUNT = pwd.getpwnam("nobody")
GROUP = grp.getgrgid(ACCOUNT.pw_gid).gr_name
AS_ACCOUNT = {"user": ACCOUNT.pw_uid, "group": ACCOUNT.pw_gid, "extra_groups": []}

# What the recipe takes for granted: a server with virtual users.
DOVECOT = """
base_dir = {root}/run/dovecot
state_dir = {root}/var/lib/dovecot
log_path = {root}/dovecot.log
protocols = imap lmtp
listen = 127.0.0.1
ssl = no
mail_location = maildir:~/Maildir
mail_fsync = never
namespace inbox {{
  inbox = yes
  mailbox Attic {{
    special_use = \\Trash
  }}
}}
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={root}/var/vmail/%u allow_all_users=yes
}}
service imap-login {{
  inet_listener imap {{
    port = {imap_port}
  }}
}}
!include conf.d/*.conf
"""
POSTFIX = """
compatibility_level = 3.6
queue_directory = {root}/var/spool/postfix
data_directory = {root}/var/lib/postfix
maillog_file = {root}/postfix.log
maillog_file_prefixes = {root}
myhostname = mx.example.org
mydestination =
mynetworks = 127.0.0.1
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
alias_maps =
default_transport = error
smtpd_peername_lookup = no
lmtp_dns_support_level = disabled
in_flow_delay = 0
virtual_mailbox_domains = example.org
"""
POSTFIX_SERVICES = """
127.0.0.1:{smtp_port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
proxymap unix - - n - - proxymap
error unix - - n - - error
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
"""
FILES = [
    "/etc/postfix/main.cf",
    "/etc/dovecot/conf.d/95-classifier.conf",
    "/etc/dovecot/sieve/judge.sieve",
    "/etc/dovecot/sieve/learn.sieve",
    "/usr/local/lib/classifier/judge",
    "/usr/local/lib/classifier/learn",
]


def block(name):
    """The page's one block that has this comment."""
    blocks = re.findall(r"```\w+\n(.*?)```", PAGE, re.S)
    (text,) = [each for each in blocks if f"# {name}\n" in each]
    return text


def eventually(attempt):
    """The first true result. The wait is long, so that only a real failure ends it."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(ConnectionError, FileNotFoundError):
            if result := attempt():
                return result
        time.sleep(0.05)
    raise TimeoutError(attempt)


def command_for_any_account(folder):
    """A script that runs `classifier`. What lies in a private home is copied into the folder."""

    def reachable(path, *unneeded):
        path = Path(path).resolve()
        if all(each.stat().st_mode & stat.S_IXOTH for each in (path, *path.parents)):
            return path
        copy = folder / path.relative_to("/")
        shutil.copytree(path, copy, ignore=shutil.ignore_patterns(*unneeded), dirs_exist_ok=True)
        return copy

    home = reachable(sys.base_prefix, "site-packages", "test", "include", "*.a", "*.opt-?.pyc")
    libraries = [name for name in sys.path if name.endswith("-packages")]
    paths = [reachable(Path(classifier.__file__).parents[1], ".*"), *map(reachable, libraries)]
    return f"""#!/bin/sh
        export PYTHONHOME={home} LD_LIBRARY_PATH={home}/lib PYTHONPATH={":".join(map(str, paths))}
        exec {home}/bin/python3.{sys.version_info.minor} -P -m classifier "$@"
    """


class MailServer:
    def __init__(self, root, command):
        self.root, self._command = root, command
        self._smtp_port, self._imap_port = free_port(), free_port()
        self._processes = {}

    def path(self, name):
        return self.root / name.lstrip("/")

    def recipe(self, name):
        text = re.sub(r"(?<![\w/])/(etc|var|run|usr/local)/", rf"{self.root}\g<0>", block(name))
        text = re.sub(r"(?<= )vmail\b", ACCOUNT.pw_name, text)
        return re.sub(r"(?<=-g )classifier|(?<=-group )classifier", GROUP, text)

    def append(self, name, text):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        with self.path(name).open("a") as file:
            file.write(text)

    def maildir(self, user, **folders):
        """Make an account, with these mails in its folders."""
        home = self.path("/var/vmail") / user
        for name, mails in folders.items():
            folder = home / "Maildir" / ("" if name == "INBOX" else f".{name}")
            for part in ("cur", "new", "tmp"):
                (folder / part).mkdir(parents=True, exist_ok=True)
            for number, mail in enumerate(mails):
                (folder / "cur" / f"{number}.{name}:2,S").write_bytes(mail)
        for path in [home.parent, home, *home.rglob("*")]:
            os.chown(path, ACCOUNT.pw_uid, ACCOUNT.pw_gid)

    def install(self):
        values = {"root": self.root, "uid": ACCOUNT.pw_uid, "gid": ACCOUNT.pw_gid}
        self.append(
            "/etc/dovecot/dovecot.conf", DOVECOT.format(imap_port=self._imap_port, **values)
        )
        self.append("/etc/postfix/main.cf", POSTFIX.format(**values))
        self.append("/etc/postfix/master.cf", POSTFIX_SERVICES.format(smtp_port=self._smtp_port))
        for name in FILES:
            self.append(name, self.recipe(name))
        for name in ("/var/spool/postfix", "/var/lib", "/run/classifier"):
            self.path(name).mkdir(parents=True, exist_ok=True)
        self.append("/usr/local/bin/classifier", self._command)
        self.path("/usr/local/bin/classifier").chmod(0o755)
        shutil.chown(self.path("/run/classifier"), ACCOUNT.pw_uid)
        self.shell("As root")

    def shell(self, name):
        """Run a block, without the commands that would change the machine."""
        stand_ins = f"""
            groupadd() {{ :; }}
            systemctl() {{ :; }}
            sievec() {{ command sievec -c {self.root}/etc/dovecot/dovecot.conf "$@"; }}
        """
        subprocess.run(["sh", "-ec", stand_ins + self.recipe(name)], cwd=self.root, check=True)

    def start_classifier(self):
        unit = self.recipe("/etc/systemd/system/classifier.service").replace("\\\n", "")
        command = shlex.split(re.search("ExecStart=(.*)", unit)[1].replace("%%", "%"))
        process = self._start("classifier", command, env={}, **AS_ACCOUNT)
        eventually(lambda: self.log("classifier").startswith("Listening"))
        return process

    def start_milter(self):
        options = shlex.split(self.recipe("/etc/default/spamass-milter"), comments=True)[0]
        path = self.path("/var/spool/postfix/spamass/spamass.sock")
        path.parent.mkdir()
        shutil.chown(path.parent, ACCOUNT.pw_uid)
        command = ["spamass-milter", "-p", path, *options.removeprefix("OPTIONS=").split()]
        self._start("milter", command, **AS_ACCOUNT)
        eventually(path.exists)
        shutil.chown(path, "postfix")  # As Debian's init script does.
        self.append("/etc/postfix/main.cf", self.recipe("/etc/postfix/main.cf, for the milter"))

    def start_mail(self):
        config = self.path("/etc/postfix")
        for file in config.iterdir():  # Postfix waits for files that have only just been written.
            os.utime(file, (0, 0))
        subprocess.run(["postfix", "-c", config, "check"], check=True)  # Makes the queue.
        self._start("dovecot", ["dovecot", "-F", "-c", self.path("/etc/dovecot/dovecot.conf")])
        eventually(lambda: self.imap("postmaster@example.org").logout())
        self._start("postfix", ["/usr/lib/postfix/sbin/master", "-c", config, "-d"])
        eventually(lambda: self._smtp().quit())

    def stop(self, *names):
        for name in names or list(reversed(self._processes)):
            process = self._processes.pop(name)
            process.kill() if name == "milter" else process.terminate()  # It takes 5 s to notice.
            process.wait()

    def log(self, name):
        return self.path(f"{name}.log").read_text()

    def imap(self, user):
        client = imaplib.IMAP4("127.0.0.1", self._imap_port)
        client.login(user, "secret")
        return client

    def deliver(self, mail, *users):
        """Send the mail by SMTP. Gives the folder that each user finds it in, and the mail."""
        before = {user: self._new_files(user) for user in users}
        with self._smtp() as client:
            client.sendmail("sender@example.net", users, mail.replace(b"\n", b"\r\n"))
        found = []
        for user in users:
            (file,) = eventually(lambda user=user: self._new_files(user) - before[user])
            folder = file.parts[-3]
            found.append(("INBOX" if folder == "Maildir" else folder[1:], file.read_bytes()))
        return found

    def move_last(self, user, source, target):
        with self.imap(user) as client:
            client.create(target)
            client.select(source)
            assert client.uid("MOVE", "*", target)[0] == "OK"

    def _new_files(self, user):
        return set(self.path(f"/var/vmail/{user}").glob("**/new/*"))

    def _smtp(self):
        return smtplib.SMTP("127.0.0.1", self._smtp_port, local_hostname="client.example.net")

    def _start(self, name, command, **how):
        with self.path(f"{name}.log").open("w") as log:
            # In a session of its own, as Postfix signals its whole process group when it ends.
            self._processes[name] = subprocess.Popen(
                command, stderr=log, cwd=self.root, start_new_session=True, **how
            )
        return self._processes[name]
