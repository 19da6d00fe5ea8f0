"""The password or token: printed by the user's command, or kept in the system's keyring."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.mail.imap.errors import PasswordError
from classifier.mail.imap.settings import Settings

_SERVICE = "classifier"
# Long enough for a person to unlock their password manager.
_COMMAND_TIMEOUT_SECONDS = 120


def obtain(settings: Settings, ask: Callable[[], str] | None) -> str:
    """The secret of an account that is being connected: from its command, or else by asking.

    Raises IllegalArgumentException, without asking, if there is no keyring to keep the answer.
    """
    if settings.command:
        return from_command(settings.command)
    import keyring

    if ask is None or keyring.get_keyring().priority <= 0:
        raise IllegalArgumentException(
            Advice(
                "this system has no keyring to keep a password in" if ask else "no password",
                "name a command that prints it, with {}",
                Setting("password_command"),
            )
        )
    return ask()


def from_command(command: str) -> str:
    """The first line that a shell command prints. Raises OSError if it fails or prints none.

    Neither the command nor its output is ever quoted, since either may hold the secret.
    """
    problem = "the command for the password or token {}; run it yourself to see why"
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_COMMAND_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise OSError(problem.format("did not finish")) from None
    if done.returncode:
        raise OSError(problem.format(f"failed with status {done.returncode}"))
    secret = done.stdout.decode(errors="replace").partition("\n")[0].removesuffix("\r")
    if not secret.strip():
        raise OSError(problem.format("printed nothing"))
    return secret


def keep(entry: str, password: str) -> None:
    """Put the password in the keyring. Raises OSError."""
    import keyring

    with _keyring_errors():
        keyring.set_password(_SERVICE, entry, password)


def recall(entry: str) -> str:
    """The password in the keyring. Raises PasswordError if there is none, or another OSError."""
    import keyring

    with _keyring_errors():
        password = keyring.get_password(_SERVICE, entry)
    if password is None:
        raise PasswordError(
            "the keyring has lost the password; run 'classifier imap connect' again"
        )
    return password


def forget(entry: str) -> None:
    """Take the password out of the keyring, if it is there. Raises OSError."""
    import keyring

    with _keyring_errors():
        if keyring.get_password(_SERVICE, entry) is not None:
            keyring.delete_password(_SERVICE, entry)


@contextmanager
def _keyring_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001  Each system's keyring has errors of its own.
        raise OSError(f"the keyring is locked or out of reach ({type(error).__name__})") from None
