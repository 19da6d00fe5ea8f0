"""What we raise when the caller, and not the program, has made a mistake."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Self


class Setting(NamedTuple):
    """Something that the caller can choose, by its name in Python, and perhaps a value for it."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"{self.name}={'' if self.value is None else repr(self.value)}"


#: How an interface writes a setting, such as a command's flag for it.
Spelling = Callable[[Setting], str]


class Advice(str):
    """A problem and its cure, for an error or a note. As a string it speaks to a Python caller.

    `cure` has a `{}` for each of `parts`, which are settings, or text to show as it is.
    An interface with other names for the settings calls `worded`; one without shows `problem`.
    """

    problem: str
    cure: str
    parts: tuple[Setting | str, ...]

    def __new__(cls, problem: str, cure: str, *parts: Setting | str) -> Self:
        advice = super().__new__(cls, _sentence(problem, cure.format(*parts)))
        advice.problem, advice.cure, advice.parts = problem, cure, parts
        return advice

    def __getnewargs__(self) -> tuple[Setting | str, ...]:  # type: ignore[override]
        return self.problem, self.cure, *self.parts

    def worded(self, spell: Spelling) -> str:
        """The problem and its cure, with each setting as `spell` writes it."""
        parts = (spell(part) if isinstance(part, Setting) else part for part in self.parts)
        return _sentence(self.problem, self.cure.format(*parts))


class IllegalArgumentException(ValueError):
    """An argument or a file cannot be used. The message says why, in one line."""

    @property
    def problem(self) -> str:
        """The message, less any cure that names a setting."""
        text = message(self)
        return text.problem if isinstance(text, Advice) else text

    @property
    def settings(self) -> list[Setting]:
        """The settings that would cure the problem."""
        text = message(self)
        parts = text.parts if isinstance(text, Advice) else ()
        return [part for part in parts if isinstance(part, Setting)]


class InseparableError(IllegalArgumentException):
    """Two points differ in no feature, so no split parts them."""


def message(error: Exception, place: object = None) -> str:
    """The error's text, after the place if one is given. It is an `Advice` if the error has one."""
    if isinstance(error, OSError) and error.strerror:
        text = _at(error.filename, error.strerror)
    else:
        text = next((each for each in error.args if isinstance(each, Advice)), str(error))
    return _at(place, text)


def prefixed(start: str, text: str) -> str:
    """`start + text`, which is still an `Advice` if the text is one."""
    if isinstance(text, Advice):
        return Advice(start + text.problem, text.cure, *text.parts)
    return start + text


def worded(text: str, spell: Spelling = str) -> str:
    """The text, with any settings that it names as `spell` writes them."""
    return text.worded(spell) if isinstance(text, Advice) else text


def one_line(error: Exception, spell: Spelling = str) -> str:
    """The error as a user should read it."""
    return " ".join(worded(message(error), spell).splitlines())


def _at(place: object, text: str) -> str:
    return prefixed(f"{place}: ", text) if place else text


def _sentence(problem: str, cure: str) -> str:
    return f"{problem} {cure}" if problem.endswith("?") else f"{problem}; {cure}"
