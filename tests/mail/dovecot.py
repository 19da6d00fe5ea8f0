"""A real Dovecot on loopback, with a certificate of its own. It runs as root or as any user."""

import datetime
import getpass
import grp
import imaplib
import ipaddress
import itertools
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

PROGRAM = shutil.which("dovecot", path=os.environ.get("PATH", "") + ":/usr/sbin")
PASSWORD = 'c0rrect "hörse" battery'
# Dovecot never keeps mail as root.
MAIL_USER = "nobody" if os.geteuid() == 0 else getpass.getuser()
SPECIAL_FOLDERS = {"Junk": "\\Junk", "Sent": "\\Sent", "Trash": "\\Trash"}

_users = itertools.count(1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def certificate(directory):
    """Write a self-signed certificate for localhost, and return its path and its key's."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    hosts = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    paths = Path(directory, "certificate.pem"), Path(directory, "key.pem")
    paths[0].write_bytes(signed.public_bytes(pem))
    paths[1].write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return paths


@contextmanager
def open_directory():
    """A temporary directory that Dovecot's users can enter, as they cannot pytest's."""
    with tempfile.TemporaryDirectory(prefix="dovecot", ignore_cleanup_errors=True) as name:
        os.chmod(name, 0o755)
        yield Path(name)


@contextmanager
def running(config, directory, port):
    """Run Dovecot with this configuration until the block ends. It must listen on the port."""
    file = Path(directory, "dovecot.conf")
    file.write_text(_basics(directory) + config)
    process = subprocess.Popen([PROGRAM, "-F", "-c", file], start_new_session=True)
    try:
        _wait_for(port, process)
        yield file
    finally:
        process.terminate()
        process.wait()


def _basics(directory):
    text = f"""
base_dir = {directory}/run
state_dir = {directory}/state
log_path = {directory}/log
listen = 127.0.0.1
"""
    if os.geteuid() == 0:
        return text
    return f"""{text}
default_internal_user = {MAIL_USER}
default_login_user = {MAIL_USER}
default_internal_group = {grp.getgrgid(os.getgid()).gr_name}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
}}
"""


def _wait_for(port, process):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError("Dovecot did not start")


class ImapServer:
    """An IMAP server on which every user name exists, with `PASSWORD` as password and token.

    `port` speaks TLS, and `plain_port` STARTTLS. `folders` maps names to special-use marks.
    """

    def __init__(self, directory, capabilities="", folders=SPECIAL_FOLDERS, extra=""):
        self.directory = directory
        self.port, self.plain_port = free_port(), free_port()
        self.ca_file, key = certificate(directory)
        (directory / "home").mkdir()
        shutil.chown(directory / "home", MAIL_USER)
        (directory / "passwords").write_text(f"all:{{PLAIN}}{PASSWORD}\n", encoding="utf-8")
        mailboxes = "".join(
            f'mailbox "{name}" {{\n auto = create\n special_use = {mark}\n}}\n'
            for name, mark in folders.items()
        )
        self._config = f"""
protocols = imap
ssl_cert = <{self.ca_file}
ssl_key = <{key}
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 0
first_valid_uid = 1
imap_capability = {capabilities}
rawlog_dir = %h/commands
passdb {{
  driver = passwd-file
  args = username_format=all {directory}/passwords
  override_fields = user=%u
}}
userdb {{
  driver = static
  args = uid={MAIL_USER} gid={(directory / "home").stat().st_gid or 65534} home={directory}/home/%u
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  service_count = 0
  inet_listener imap {{
    port = {self.plain_port}
  }}
  inet_listener imaps {{
    port = {self.port}
  }}
}}
namespace inbox {{
  inbox = yes
  {mailboxes}
}}
{extra}
"""

    def running(self):
        return running(self._config, self.directory, self.port)

    def new_user(self):
        return f"user{os.getpid()}-{next(_users)}"

    def home(self, user):
        return self.directory / "home" / user

    def client(self, user):
        """A session of the standard library's, which shares no code with ours above imaplib."""
        context = ssl.create_default_context(cafile=self.ca_file)
        client = imaplib.IMAP4_SSL("127.0.0.1", self.port, ssl_context=context, timeout=60)
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        client.authenticate("PLAIN", lambda _: f"\0{user}\0{PASSWORD}".encode())
        return client


@contextmanager
def imap_server(**settings):
    """A running `ImapServer`."""
    with open_directory() as directory:
        server = ImapServer(directory, **settings)
        with server.running():
            yield server
