"""Reaching the server over verified TLS, and logging in."""

import imaplib
import re
import socket
import ssl
from contextlib import suppress

from imapclient import IMAPClient

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.mail.imap.errors import PasswordError, RefusedError, ServerError, translated
from classifier.mail.imap.settings import Settings

STARTTLS_PORT = 143
# A server that says nothing for this long is taken to be gone.
TIMEOUT_SECONDS = 60
# RFC 5530's codes for trouble that may pass, and Gmail's words for it.
_PASSING_TROUBLE = re.compile(r"\[(UNAVAILABLE|INUSE|LIMIT|THROTTLED)\]|simultaneous", re.I)

# A SEARCH answers on one line, and imaplib's limit of a megabyte is some 150,000 mails.
imaplib._MAXLINE = 50_000_000  # type: ignore[attr-defined]


def log_in(settings: Settings, secret: str) -> IMAPClient:
    """A client that is logged in. Raises PasswordError or ServerError."""
    client = _open(settings)
    try:
        _authenticate(client, settings, secret)
    except BaseException:
        hang_up(client)
        raise
    return client


def is_passing(error: RefusedError) -> bool:
    """Whether the server says that the fault is its own, and not the command's."""
    return bool(_PASSING_TROUBLE.search(str(error)))


def hang_up(client: IMAPClient) -> None:
    """Close the socket, whatever state it is in."""
    with suppress(OSError):
        client.shutdown()


def _open(settings: Settings) -> IMAPClient:
    context = _tls_context(settings.ca_file)
    host, port = settings.host, settings.port
    with translated(host):
        try:
            client = IMAPClient(
                host, port, ssl=port != STARTTLS_PORT, ssl_context=context, timeout=TIMEOUT_SECONDS
            )
            if not client.ssl:
                _start_tls(client, context)
        except ssl.SSLCertVerificationError as error:
            problem = f"{host}: its certificate is not trusted ({error.verify_message})"
            cure = "check the host's name, or name a private authority with {}"
            raise ServerError(Advice(problem, cure, Setting("ca_file"))) from None
        except ssl.SSLError as error:
            problem = f"{host}: port {port} does not speak TLS ({error.reason})"
            raise ServerError(Advice(problem, "check {}", Setting("port"))) from None
        # Commands are written in pieces, and each piece would wait for the last one's receipt.
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    client.normalise_times = False
    client._imap.debug = 0  # IMAPClient would pass every line on the wire to `logging`.
    return client


def _start_tls(client: IMAPClient, context: ssl.SSLContext) -> None:
    try:
        if not client.has_capability("STARTTLS"):
            raise ServerError(f"{client.host}: it offers no STARTTLS, and we never log in without")
        client.starttls(context)
    except BaseException:
        hang_up(client)
        raise


def _tls_context(ca_file: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise IllegalArgumentException(f"{ca_file}: this is no certificate in PEM") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, ca_file) from None


def _authenticate(client: IMAPClient, settings: Settings, secret: str) -> None:
    try:
        with translated(settings.host, secret):
            if settings.token_command and client.has_capability("AUTH=XOAUTH2"):
                first = iter([f"user={settings.user}\1auth=Bearer {secret}\1\1"])
                # A refusal comes as a second challenge, which must get an empty answer.
                client.sasl_login("XOAUTH2", lambda _: next(first, ""))
            elif settings.token_command:
                client.oauthbearer_login(settings.user, secret)
            elif client.has_capability("AUTH=PLAIN"):  # Unlike LOGIN, it carries any character.
                client.plain_login(settings.user, secret)
            elif secret.isascii():
                client.login(settings.user, secret)
            else:
                raise RefusedError(f"{settings.host}: it takes only passwords in ASCII")
    except RefusedError as error:
        if is_passing(error):
            raise
        if settings.token_command:  # It may have expired, and the next one may do.
            raise RefusedError(f"{error}; the token of {settings.user} was refused") from None
        raise PasswordError(
            f"{error}; the password of {settings.user} was refused. Many providers need an app "
            "password. Give the right one to 'classifier imap connect'"
        ) from None
