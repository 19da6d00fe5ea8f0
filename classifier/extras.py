"""Libraries that only some features need."""

from importlib.util import find_spec

from classifier.errors import Advice, IllegalArgumentException, Setting

MODULES = {
    "dask": ("distributed",),
    "imap": ("imapclient", "keyring"),
    "lab": ("flask", "waitress"),
    "outlook": ("oxmsg",),
    "parquet": ("pyarrow",),
    "plot": ("matplotlib",),
    "semantic": ("huggingface_hub", "onnxruntime", "scipy", "tokenizers"),
    "sklearn": ("sklearn",),
    "xlsx": ("python_calamine",),
}


class MissingExtraError(IllegalArgumentException, ImportError):
    """A feature needs an extra that is not installed."""


def require(extra: str, feature: str, instead: Setting | None = None) -> None:
    """Raise MissingExtraError, saying how to install it, unless the extra is there.

    `instead` is a setting with which the user can do without it.
    """
    if not all(find_spec(module) for module in MODULES[extra]):
        problem = (
            f"{feature} needs the '{extra}' extra: "
            f'in a clone of the project, run pip install ".[{extra}]"'
        )
        raise MissingExtraError(Advice(problem, "or use {}", instead) if instead else problem)
