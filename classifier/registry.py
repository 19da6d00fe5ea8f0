"""Classifiers by name: the built-in ones, those of installed packages, and your own."""

import inspect
import io
import os
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from typing import TypeVar

from classifier import files, modelfile, plugin_file
from classifier.core.base import Classifier
from classifier.errors import Advice, IllegalArgumentException, Setting, message

BUILT_IN = {
    "bayes": "models.bayes:NaiveBayes",
    "cart": "models.cart:Cart",
    "ngram": "models.ngram:NgramClassifier",
    "ratio": "models.ratio:RatioFilter",
    "semantic": "models.semantic:SemanticClassifier",
    "tree": "models.tree:ClassificationTree",
}
GROUP = "classifier.models"

_C = TypeVar("_C", bound=type[Classifier])
_registered: dict[str, type[Classifier]] = {}


def names() -> list[str]:
    """Every known name, sorted. No plugin is imported."""
    return sorted({*BUILT_IN, *_registered, *_installed()})


def claims(name: str) -> list[str]:
    """Each "module:Class" that asks for the name. More than one is a clash."""
    built_in = [BUILT_IN[name]] if name in BUILT_IN else []
    return list(dict.fromkeys(built_in + _installed().get(name, [])))


def get(name: files.PathLike) -> type[Classifier]:
    """The class of that name, which may also be your own code: `mine.py` or `mine:Mine`.

    Raises IllegalArgumentException if it is unknown or broken, and OSError on a missing file.
    """
    name = os.fspath(name)
    return plugin_file.load(name) if plugin_file.recognises(name) else _registered_as(name)


def _registered_as(name: str) -> type[Classifier]:
    """`get` for a name that a model file gives, which therefore must never be taken for code."""
    if name in _registered:
        return _registered[name]
    targets = [BUILT_IN[name]] if name in BUILT_IN else claims(name)
    if not targets:
        cure = "choose from {}, or name your own plugin's file with {}"
        raise IllegalArgumentException(
            Advice(f"no classifier {name!r}", cure, ", ".join(names()), Setting("classifier"))
        )
    if len(targets) > 1:
        raise IllegalArgumentException(f"the name {name!r} is taken twice: {' and '.join(targets)}")
    try:
        found = resolve_name(targets[0])
    except (Exception, SystemExit) as error:  # A plugin's import can raise anything.
        raise IllegalArgumentException(f"cannot load {name!r}: {_cause(name, error)}") from error
    if not (inspect.isclass(found) and issubclass(found, Classifier)):
        raise IllegalArgumentException(f"cannot load {name!r}: {targets[0]} is not a Classifier")
    return found


def register(name: str) -> Callable[[_C], _C]:
    """A class decorator that adds a name. Raises IllegalArgumentException if it is taken."""

    def add(cls: _C) -> _C:
        if not (inspect.isclass(cls) and issubclass(cls, Classifier)) or name.split() != [name]:
            raise IllegalArgumentException("register takes a one-word name and a Classifier class")
        if name in _registered or set(claims(name)) - {f"{cls.__module__}:{cls.__qualname__}"}:
            raise IllegalArgumentException(f"the name {name!r} is taken; choose another")
        _registered[name] = cls
        return cls

    return add


def load(path: files.PathLike, classifier: str | None = None) -> Classifier:
    """The model saved in a file. Its first line names the classifier; without one it is a tree.

    With `classifier`, a name as for `get`, that one reads the file, and refuses another's.
    """
    cls = None if classifier is None else get(classifier)
    try:
        with files.find(path).open("rb") as file:
            text, columns = modelfile.split_columns(modelfile.read_text(file))
        # Unlike a StringIO, this takes one byte a character.
        stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="\n")
        name, _ = modelfile.parse_header(stream.readline()) or ("tree", None)
        stream.seek(0)
        model = (cls or _registered_as(name)).load(stream)
    except IllegalArgumentException as error:
        raise IllegalArgumentException(message(error, path)) from error
    modelfile.remember(model, columns)
    return model


def save(model: Classifier, path: files.PathLike, mode: int = 0o666) -> None:
    """Write a model's file, whole or not at all. A new file gets the permissions in `mode`.

    Raises IllegalArgumentException if the path holds anything but a model.
    """
    files.check_holds_only_a_model(path)
    text = io.StringIO()
    model.save(text)
    files.write_text(
        path, modelfile.add_columns(text.getvalue(), modelfile.columns_of(model)), mode
    )


def _installed() -> dict[str, list[str]]:
    from importlib.metadata import entry_points

    found: dict[str, list[str]] = {}
    for entry in entry_points(group=GROUP):
        found.setdefault(entry.name, []).append(entry.value.replace(" ", ""))
    return found


def _cause(name: str, error: BaseException) -> str:
    imported = sys.modules.get("models")
    if name in BUILT_IN and imported and "ClassificationTree" not in dir(imported):
        return f"{imported.__file__} hides our 'models' package; rename it"
    return f"{type(error).__name__}: {error}"
