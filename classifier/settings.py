"""A classifier's settings, read from its constructor's signature."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from attrs import frozen

from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.errors import IllegalArgumentException

Trainer = Callable[[Sequence[Classifiable], Sequence[str]], Classifier]

_CONTAINER = re.compile(r"\b(?!Optional|Union)\w+\[.*\]")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_PARSERS: dict[str, Callable[[str], object]] = {
    "bool": lambda text: _TRUTH[text.lower()],
    "int": int,
    "float": float,
    "str": str,
    "Path": Path,
}


@frozen
class Setting:
    """A keyword argument with a default. `kind` is bool, int, float, str or Path."""

    name: str
    kind: str
    default: object

    def parse(self, text: str) -> object:
        """The typed value. Raises IllegalArgumentException if the text is not one."""
        try:
            return _PARSERS[self.kind](text)
        except (KeyError, ValueError):
            raise IllegalArgumentException(
                f"the setting {self.name} takes a value of type {self.kind}, not {text!r}"
            ) from None


def of(cls: type[Classifier]) -> dict[str, Setting]:
    """The settings of a classifier, by name."""
    found = {}
    for parameter in list(inspect.signature(cls).parameters.values())[2:]:
        # Annotations are read as text, since they may name what is imported only for mypy.
        is_bare = parameter.annotation is parameter.empty
        spelled = str(type(parameter.default) if is_bare else parameter.annotation)
        mentioned = re.findall(r"\w+", _CONTAINER.sub("", spelled))
        kind = next((word for word in mentioned if word in _PARSERS), None)
        if kind and parameter.default is not parameter.empty:
            found[parameter.name] = Setting(parameter.name, kind, parameter.default)
    return found


def configure(
    cls: type[Classifier], assignments: Sequence[str] = (), spam_label: str | None = None
) -> Trainer:
    """The constructor with KEY=VALUE settings filled in, and `spam_label` if it has that one.

    Raises IllegalArgumentException on an unknown setting or a value of the wrong type.
    """
    known = of(cls)
    chosen: dict[str, object] = {}
    if spam_label and "spam_label" in known:
        chosen["spam_label"] = spam_label
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise IllegalArgumentException(f"write a setting as KEY=VALUE, not {assignment!r}")
        chosen[key] = known[key].parse(text) if key in known else text
    return bind(cls, chosen)


def bind(cls: type[Classifier], chosen: Mapping[str, object]) -> Trainer:
    """The constructor with these settings. Raises IllegalArgumentException on an unknown one."""
    known = of(cls)
    for key in chosen:
        if key not in known:
            raise IllegalArgumentException(
                f"{cls.__name__} has no setting {key!r}; it has {', '.join(known) or 'none'}"
            )
    return partial(cls, **chosen)
