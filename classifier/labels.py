"""The rules about labels: which one wins, which one is spam, which spellings are the same."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from classifier.errors import IllegalArgumentException

OVERALL = "Overall"


def best(scores: Mapping[str, float]) -> str:
    """The label with the highest score. A tie goes to the first in sorted order."""
    return max(sorted(scores), key=scores.__getitem__)


def ranked(scores: Mapping[str, float]) -> list[str]:
    """The labels from the winner down."""
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)


def find_spam(labels: Collection[str], named: str | None = None) -> str | None:
    """The label that means spam: the one named, else `spam` in any case, else `1`, else None."""
    for wanted in [named] if named else ["spam", "1"]:
        for label in sorted(labels, key=lambda label: (label != wanted, label)):
            if same(label, wanted):
                return label
    return None


def ham_and_spam(
    labels: Collection[str], named: str | None = None, cure: str = "--spam-label"
) -> tuple[str, str]:
    """Two labels as (ham, spam). Raises IllegalArgumentException if it is unclear which."""
    listed = ", ".join(sorted(labels))
    if len(labels) != 2:
        raise IllegalArgumentException(f"expected two labels, ham and spam, but got: {listed}")
    spam = find_spam(labels, named)
    if spam is None:
        raise IllegalArgumentException(f"which of {listed} means spam? Name it with {cure}")
    (ham,) = set(labels) - {spam}
    return ham, spam


def same(label: str, other: str) -> bool:
    """Whether two labels from files are one, but for case, spacing and a full stop."""
    return _key(label) == _key(other)


def unify(labels: Iterable[str], known: Collection[str] = ()) -> list[str]:
    """The labels trimmed, with one spelling for each: as in `known`, else as first seen."""
    spelling = {_key(label): label for label in sorted(known, reverse=True)}
    return [
        label if label in known else spelling.setdefault(_key(label), label.strip())
        for label in labels
    ]


def accuracy_by_label(truth: Sequence[str], predicted: Sequence[str]) -> dict[str, float]:
    """The share of right answers: "Overall" first, then each true label in sorted order."""
    totals = Counter(truth)
    if OVERALL in totals:
        raise IllegalArgumentException(f"a label may not be named {OVERALL!r}; rename it")
    right = Counter(label for label, guess in zip(truth, predicted, strict=True) if label == guess)
    shares = {label: right[label] / totals[label] for label in sorted(totals)}
    return {OVERALL: right.total() / len(truth), **shares}


@lru_cache(maxsize=1024)
def _key(label: str) -> str:
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".")
