"""What we raise when the caller, and not the program, has made a mistake."""


class IllegalArgumentException(ValueError):
    """An argument or a file cannot be used. The message says why, in one line."""


class InseparableError(IllegalArgumentException):
    """Two points differ in no feature, so no split parts them."""


def one_line(error: Exception) -> str:
    """The error as a user should read it."""
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = str(error)
    return " ".join(text.splitlines())
