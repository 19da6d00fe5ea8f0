"""How to reach an account. Nothing here is secret."""

from attrs import field, frozen

from classifier.errors import IllegalArgumentException

TLS_PORT = 993


def _lower(host: str) -> str:
    return host.lower()


@frozen(kw_only=True)
class Settings:
    """An IMAP account. With neither command, its password is in the system's keyring."""

    host: str = field(converter=_lower)
    user: str
    #: TLS starts with the first byte, or on port 143 with STARTTLS.
    port: int = TLS_PORT
    #: A shell command that prints the password.
    password_command: str | None = None
    #: A shell command that prints an OAuth 2 access token.
    token_command: str | None = None
    #: A PEM file with the authorities to trust in place of the system's.
    ca_file: str | None = None
    #: The folder to move spam to, if the server does not say which one is Junk.
    junk: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.password_command and self.token_command:
            raise IllegalArgumentException("give a password command or a token command, not both")
        if not self.user or not self.user.isprintable():
            raise IllegalArgumentException("the user name is empty, or holds a control character")
        if not self.host or not set(self.host).isdisjoint("/@ ") or self.host.count(":") == 1:
            raise IllegalArgumentException("the host is a bare name, such as imap.example.org")

    @property
    def name(self) -> str:
        """The account, as a person would name it."""
        return f"{self.user} at {self.host}"

    @property
    def command(self) -> str | None:
        """The command that prints the secret, if there is one."""
        return self.password_command or self.token_command
