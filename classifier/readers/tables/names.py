"""What people call their columns."""

import re
from collections.abc import Sequence

HAM_AND_SPAM = frozenset({"ham", "spam"})
#: The course's weather file: its label, and the three features in order.
WEATHER_LABEL = "summary"
WEATHER = ("temperature c", "humidity", "wind speed km h")

# A longer cell is a text, and its start is enough to show that.
_MAX_NAME_CHARACTERS = 120
_LABEL = re.compile(r"labels?|class|category|sentiment|target|(is ?)?spam|spam (or )?ham")
_TEXT = re.compile(
    r"(\w+ ){0,2}(text|message|content|body|comment|feedback|review|tweet|sms|msg)s?"
)
_SUBJECT = re.compile(
    r"((e ?)?mail |message |post |review |ticket )?(subject( line)?|title|headline)"
    r"|betreff|objet|asunto|assunto|oggetto|onderwerp|тема"
)
# What `classify -o` and `label` add to a sheet. A number tells a later run's columns apart.
_ANSWER = re.compile(r"(predicted|probability|next step)( \d+)?")
_ID = re.compile(r"#|unnamed \d+|index|idx|no|nr|row|(.* )?id")
_PROPER_NAME = re.compile(r"(.* )?(name|author|artist|user|username|sender)")


def key(name: str) -> str:
    """The name in lower case with single spaces: `Is_Spam?` is `is spam`."""
    return " ".join(re.findall(r"[^\W_]+", name[:_MAX_NAME_CHARACTERS].casefold()))


def is_label(name: str) -> bool:
    return _LABEL.fullmatch(key(name)) is not None


def is_text(name: str) -> bool:
    return _TEXT.fullmatch(key(name)) is not None


def is_subject(name: str) -> bool:
    return _SUBJECT.fullmatch(key(name)) is not None


def answers(header: Sequence[str]) -> set[int]:
    """The positions of the columns in which a model once wrote its answers."""
    found = {
        at: match[1] for at, name in enumerate(header) if (match := _ANSWER.fullmatch(key(name)))
    }
    return set(found) if {"predicted", "probability"} <= set(found.values()) else set()


def is_known(name: str) -> bool:
    """Whether it is a usual name for a label, a text or the weather."""
    return is_label(name) or is_text(name) or key(name) in WEATHER


def is_id(name: str) -> bool:
    """Whether a column of this name only tells the rows apart."""
    return _ID.fullmatch(key(name) or name) is not None


def is_proper_name(name: str) -> bool:
    """Whether a column of this name says who or what, and so is no message."""
    return _PROPER_NAME.fullmatch(key(name)) is not None
