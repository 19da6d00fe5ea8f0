"""A classifier in the user's own code, named as `mine.py`, `mine.py:Mine` or `mine:Mine`."""

import inspect
import re
import sys
import traceback
from importlib import import_module, util
from pathlib import Path
from types import ModuleType

from classifier import files
from classifier.core.base import Classifier
from classifier.errors import IllegalArgumentException

_NAME = re.compile(
    r"(?P<file>.+\.py)(?::(?P<in_file>\w+))?|(?P<module>[\w.]+):(?P<in_module>\w+)", re.IGNORECASE
)
_FRAME = re.compile(r'^  File "(.+)", line (\d+)', re.MULTILINE)
# The commands call the first of these that a classifier has of its own.
_ANSWERING = ("scores_many", "scores", "classify_many", "classify")

# Each file that has been run, by its full path, with the name that the user gave it.
_sources: dict[str, str] = {}


def recognises(name: str) -> bool:
    """Whether the name is that of code, and no registered name."""
    return _NAME.fullmatch(name) is not None


def load(name: str) -> type[Classifier]:
    """Run the named code, and return its classifier. The name must come from the user.

    Raises OSError on a missing file, and IllegalArgumentException on code that fails or holds
    no one classifier.
    """
    parts = _NAME.fullmatch(name)
    assert parts is not None
    source = parts["file"] or parts["module"]
    path = files.find(source) if parts["file"] else Path(f"{source}.py")
    _sources[str(path.resolve())] = source
    try:
        module = _run(path.resolve()) if path.is_file() else import_module(source)
    except (Exception, SystemExit) as error:  # The user's code can raise anything.
        raise IllegalArgumentException(
            f"cannot load {place_of(error) or source}: {type(error).__name__}: {error}"
        ) from error
    cls = _choose(module, source, parts["in_file"] or parts["in_module"])
    _check(cls, source)
    return cls


def place_of(error: BaseException) -> str | None:
    """The last line of a plugin's file that the error came through, if it came through any."""
    # An error from another process has its frames only as text.
    for file, line in reversed(_FRAME.findall("".join(traceback.format_exception(error)))):
        if file in _sources:
            return f"{_sources[file]}, line {line}"
    return None


def _run(path: Path) -> ModuleType:
    """The file's module. A file runs only once, and never takes the place of another module."""
    # Last on the path, its folder lets it import its neighbours, and lets workers import it.
    if str(path.parent) not in sys.path:
        import_module("models")  # In an editable install, ours is found only after the whole path.
        sys.path.append(str(path.parent))
    _refuse_borrowed_neighbours(path)
    name = re.sub(r"\W", "_", path.stem)
    while (found := util.find_spec(name)) and Path(found.origin or "").resolve() != path:
        name += "_"
    if name not in sys.modules:
        spec = util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError("a plugin's name ends with .py")
        sys.modules[name] = util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _refuse_borrowed_neighbours(path: Path) -> None:
    """Python has one module of a name, so a second student's plugin would get the first's."""
    others = {Path(file).parent for file in _sources} - {path.parent}
    for neighbour in path.parent.glob("*.py"):
        loaded = getattr(sys.modules.get(neighbour.stem), "__file__", None)
        if (
            loaded
            and loaded not in _sources
            and neighbour != path
            and Path(loaded).parent in others
        ):
            raise ImportError(f"{loaded} stands in for its {neighbour.name}; use a new process")


def _choose(module: ModuleType, source: str, wanted: str | None) -> type[Classifier]:
    """The class of that name, or else the only classifier that the module itself defines."""
    classes = {
        name: cls
        for name, cls in inspect.getmembers(module, inspect.isclass)
        if issubclass(cls, Classifier)
        and (name == wanted if wanted else cls.__module__ == module.__name__)
    }
    whole = {name: cls for name, cls in classes.items() if not inspect.isabstract(cls)}
    if len(set(whole.values())) == 1:
        return whole.popitem()[1]
    if whole:
        choices = " or ".join(f"{source}:{name}" for name in whole)
        raise IllegalArgumentException(f"{source} holds several classifiers; name {choices}")
    if classes:
        name, cls = classes.popitem()
        lacking = ", ".join(sorted(cls.__abstractmethods__))
        raise IllegalArgumentException(f"{source}: {name} lacks {lacking}; write what is missing")
    raise IllegalArgumentException(
        f"{source} holds no subclass of Classifier" + (f" named {wanted}" if wanted else "")
    )


def _check(cls: type[Classifier], source: str) -> None:
    """Refuse a class that cannot train, or whose own way of answering would never be called."""
    try:
        inspect.signature(cls).bind([], [])
    except TypeError:
        raise IllegalArgumentException(
            f"{source}: {cls.__name__} cannot be trained; "
            "give it __init__(self, data, results), with a default for any other argument"
        ) from None
    owners = {name: next(c for c in cls.__mro__ if name in vars(c)) for name in _ANSWERING}
    called, *others = (name for name in _ANSWERING if owners[name] is not Classifier)
    ignored = [name for name in others if not _is_ours(owners[name])]
    if _is_ours(owners[called]) and ignored:
        raise IllegalArgumentException(
            f"{source}: the commands would call {owners[called].__name__}.{called}, and never "
            f"your {ignored[0]}; override {called} too"
        )


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith(("classifier.", "models."))
