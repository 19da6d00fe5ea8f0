"""The built-in classifiers. Each is imported when it is first asked for."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from classifier.registry import BUILT_IN

if TYPE_CHECKING:
    from models.bayes import NaiveBayes as NaiveBayes
    from models.cart import Cart as Cart
    from models.ngram import NgramClassifier as NgramClassifier
    from models.ratio import RatioFilter as RatioFilter
    from models.semantic import SemanticClassifier as SemanticClassifier
    from models.tree import ClassificationTree as ClassificationTree

_TARGETS = {target.partition(":")[2]: target for target in BUILT_IN.values()}
__all__ = list(_TARGETS)


def __getattr__(name: str) -> object:
    if name not in _TARGETS:
        raise AttributeError(f"module 'models' has no attribute {name!r}")
    return resolve_name(_TARGETS[name])


def __dir__() -> list[str]:
    return [*globals(), *_TARGETS]
