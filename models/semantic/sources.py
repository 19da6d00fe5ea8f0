"""Where an encoder's files are: in a folder, or in the cache of the Hugging Face hub."""

from __future__ import annotations

import hashlib
import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path

from attrs import frozen

from classifier.errors import IllegalArgumentException, one_line

#: Names the encoder for a model that is being loaded, as `encoder=` does for training.
VARIABLE = "CLASSIFIER_ENCODER"

_TOKENIZER = "tokenizer.json"
# In order of preference. A quantised network is three times as quick, and as accurate.
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@frozen
class Source:
    """An encoder on this machine. `name` is a hub's name for it, or else its folder."""

    name: str
    folder: Path
    network: Path
    #: The SHA-256 of the tokenizer and the network, which is what identifies an encoder.
    digest: str

    @property
    def tokenizer(self) -> Path:
        return self.folder / _TOKENIZER

    def state(self) -> dict[str, str | None]:
        """What a model file records. A hub's cache names each folder after its revision."""
        revision = self.folder.name if _HUB_NAME.fullmatch(self.name) else None
        return {"name": self.name, "revision": revision, "sha256": self.digest}


def named_by_user(name: str, revision: str | None = None) -> Source:
    """The encoder in that folder or of that name, which is downloaded if it is not here yet.

    Raises IllegalArgumentException if there is none.
    """
    folder = Path(os.path.expanduser(name)).absolute()
    if name and folder.is_dir():
        found = _in_folder(str(folder), folder)
    elif _HUB_NAME.fullmatch(name):
        found = _cached(name, revision) or _download(name, revision)
    else:
        found = None
    if found is None:
        raise IllegalArgumentException(
            f"{name}: this is no encoder; name a folder or a hub's model that holds "
            f"a {_TOKENIZER} and a model.onnx"
        )
    return found


def named_by_file(state: Mapping[str, str]) -> Source:
    """The encoder that a model file records. Downloads only one that the user names in VARIABLE.

    Raises IllegalArgumentException if it is not here, or if another stands in its place.
    """
    name, revision, chosen = state["name"], state["revision"], os.environ.get(VARIABLE)
    found: Source | None
    if chosen:
        found = named_by_user(chosen, revision if chosen == name else None)
    elif _HUB_NAME.fullmatch(name):
        found = _cached(name, revision)
    else:
        # On Windows, even looking into a path like //host/share reaches that host.
        found = None if re.match(r"[/\\]{2}", name) else _in_folder(name, Path(name))
    if found is None:
        raise IllegalArgumentException(
            f"this model needs the encoder {name}, which is not here; "
            f"set the variable {VARIABLE} to its folder, or to its hub's name to download it"
        )
    if found.digest != state["sha256"]:
        raise IllegalArgumentException(
            f"this model was trained with the encoder {name}, and the files in {found.folder} "
            f"are another; set the variable {VARIABLE} to the right one, or train again"
        )
    return found


def _in_folder(name: str, folder: Path) -> Source | None:
    network = next((folder / each for each in _NETWORKS if (folder / each).is_file()), None)
    if network is None or not (folder / _TOKENIZER).is_file():
        return None
    digest = hashlib.sha256((folder / _TOKENIZER).read_bytes())
    digest.update(network.read_bytes())
    return Source(name, folder, network, digest.hexdigest())


def _cached(name: str, revision: str | None) -> Source | None:
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(name, _TOKENIZER, revision=revision)
    return _in_folder(name, Path(tokenizer).parent) if isinstance(tokenizer, str) else None


def _download(name: str, revision: str | None) -> Source | None:
    from huggingface_hub import hf_hub_download, list_repo_files

    logging.getLogger(__name__).warning(
        "Downloading the encoder %s from the Hugging Face hub, once. None of your text is sent.",
        name,
    )
    try:
        offered = list_repo_files(name, revision=revision)
        networks = [each for each in _NETWORKS if each in offered]
        if not networks or _TOKENIZER not in offered:
            return None
        for each in networks[0], _TOKENIZER:
            hf_hub_download(name, each, revision=revision)
    except Exception as error:  # The hub's client passes on its HTTP library's own errors.
        raise IllegalArgumentException(
            f"cannot download the encoder {name} ({one_line(error)[:200]}); "
            "check its name and the connection, or name a folder that holds it"
        ) from error
    return _cached(name, revision)
