"""Formats that look like a table of ours and are not. Each is refused by name, with its cure."""

import re
from collections.abc import Sequence

from classifier.errors import IllegalArgumentException

_ARFF = re.compile(r"^[ \t]*@relation\s[^\0]*?^[ \t]*@attribute\s", re.IGNORECASE | re.MULTILINE)
# Below its names, Orange has a row of types, where a list of values is a type too, and of roles.
_ORANGE_TYPE = re.compile(r"continuous|discrete|string|text|time|[cdst]?|\S+( \S+)+")
_ORANGE_ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S+)( |$))*")
_ORANGE_WORDS = frozenset({"continuous", "discrete", "string", "class", "meta"})


def refuse_arff(name: str, head: str) -> None:
    """Raise IllegalArgumentException if the file, which begins with `head`, is Weka's."""
    is_arff = head.lstrip()[:1] in ("%", "@") and _ARFF.search(head)
    if is_arff or name.lower().removesuffix(".gz").endswith(".arff"):
        raise IllegalArgumentException(
            f"{name}: this is Weka's ARFF format; open it in Weka, and save it as CSV"
        )


def refuse_orange(name: str, top: Sequence[list[str]]) -> None:
    """Raise IllegalArgumentException if a grid's first three rows are Orange's header."""
    if len(top) < 3:
        return
    types, roles = ([cell.strip()[:200] for cell in row] for row in top[1:])
    if (
        all(map(_ORANGE_TYPE.fullmatch, types))
        and all(map(_ORANGE_ROLE.fullmatch, roles))
        and _ORANGE_WORDS.intersection(types + roles)
    ):
        raise IllegalArgumentException(
            f"{name}: this is Orange's format; delete rows 2 and 3, which hold types and roles"
        )
