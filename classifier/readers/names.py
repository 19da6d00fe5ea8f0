"""What people call their columns."""

import re

#: A longer cell is a text, and not a label or a column's name.
MAX_LABEL_LENGTH = 60
HAM_AND_SPAM = frozenset({"ham", "spam"})

LABEL = frozenset(
    {"label", "labels", "class", "category", "target", "spam", "is spam", "isspam", "spam ham"}
)
TEXT = frozenset(
    {"text", "message", "content", "body", "comment", "sms", "msg", "tweet", "review", "mail"}
)
#: The course's weather file: its label, and the three features in order.
WEATHER_LABEL = "summary"
WEATHER = ("temperature c", "humidity", "wind speed km h")

_ROW_NUMBER = re.compile(r"#|unnamed \d+|index|idx|no|nr|row|(.* )?id")


def key(name: str) -> str:
    """The name in lower case with single spaces: `Is_Spam?` is `is spam`."""
    return " ".join(re.findall(r"[^\W_]+", name[: 2 * MAX_LABEL_LENGTH].casefold()))


def is_known(name: str) -> bool:
    """Whether it is a usual name for a label, a text or the weather."""
    return key(name) in LABEL or key(name) in TEXT or key(name) in WEATHER


def is_row_number(name: str) -> bool:
    """Whether a column of this name only tells the rows apart."""
    return _ROW_NUMBER.fullmatch(key(name) or name) is not None
