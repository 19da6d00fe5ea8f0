"""The rules about labels: which one wins, which one is spam, which spellings are the same."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from classifier.errors import Advice, IllegalArgumentException, Setting
from classifier.printable import excerpt

OVERALL = "Overall"
# Characters of labels in one message: as much as can be read on a line or two.
_MAX_LISTED = 120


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


def ham_and_spam(labels: Collection[str], named: str | None = None) -> tuple[str, str]:
    """Two labels as (ham, spam). Raises IllegalArgumentException if it is unclear which."""
    if len(labels) != 2:
        raise IllegalArgumentException(
            f"expected two labels, ham and spam, but got: {listed(sorted(labels))}"
        )
    spam = find_spam(labels, named)
    if spam is None:
        raise _unclear_spam(labels)
    (ham,) = set(labels) - {spam}
    return ham, spam


def as_ham_or_spam(labels: Collection[str], named: str | None = None) -> dict[str, str]:
    """Each of any number of lower-case labels -> "ham" or "spam".

    Raises IllegalArgumentException where that would be a guess.
    """
    chosen = find_spam(labels, named) if named else None
    spam = {chosen, None if chosen and chosen.isdigit() else find_spam(labels)} & set(labels)
    others = set(labels) - spam
    is_usual = others <= {"ham", "0"}
    is_pair = spam and len(others) == 1 and not named
    if not (chosen or is_usual or is_pair):
        raise _unclear_spam(labels)
    return {label: "spam" if label in spam else "ham" for label in labels}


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


def merged(labels: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """Each spelling that `unify` changes by more than trimming it -> the one that it becomes."""
    spellings = list(dict.fromkeys(labels))
    pairs = zip(spellings, unify(spellings, known), strict=True)
    return {old.strip(): new for old, new in pairs if new not in (old, old.strip())}


def listed(labels: Sequence[str]) -> str:
    """The first few labels, for a message, and how many more there are."""
    shown: list[str] = []
    for label in labels:
        if shown and len(", ".join([*shown, label])) > _MAX_LISTED:
            return f"{', '.join(shown)} and {len(labels) - len(shown)} more"
        shown.append(excerpt(label, _MAX_LISTED))
    return ", ".join(shown)


def accuracy_by_label(truth: Sequence[str], predicted: Sequence[str]) -> dict[str, float]:
    """The share of right answers: "Overall" first, then each true label in sorted order."""
    totals = Counter(truth)
    if OVERALL in totals:
        raise IllegalArgumentException(f"a label may not be named {OVERALL!r}; rename it")
    right = Counter(label for label, guess in zip(truth, predicted, strict=True) if label == guess)
    shares = {label: right[label] / totals[label] for label in sorted(totals)}
    return {OVERALL: right.total() / len(truth), **shares}


def _unclear_spam(labels: Collection[str]) -> IllegalArgumentException:
    problem = f"which of {listed(sorted(labels))} means spam?"
    return IllegalArgumentException(Advice(problem, "Name it with {}", Setting("spam_label")))


@lru_cache(maxsize=1024)
def _key(label: str) -> str:
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".")
