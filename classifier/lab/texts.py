"""The generator's samples, and a passage written from some of them."""

import errno
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from attrs import frozen

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.generator import TextGenerator, samples
from classifier.generator.markov import check_range

SHIPPED = "sample:data/lab/texts"
# A page is for reading. `classifier generate` goes much further.
MAX_K = 100
MAX_LENGTH = 5000
# Forty for each token, which is more than the clauses of a language without spaces.
MAX_CHARACTERS = 40 * MAX_LENGTH


@frozen
class Passage:
    """Generated text in three parts, of which `copied` is the longest run that a sample holds."""

    before: str
    copied: str
    after: str
    length: int
    copied_length: int

    @property
    def text(self) -> str:
        return self.before + self.copied + self.after

    @classmethod
    def write(
        cls, texts: Mapping[str, str], style: str, k: int, length: int | None, seed: int
    ) -> Self:
        """Generate from named texts. Raises IllegalArgumentException past the page's limits."""
        check_range("k", k, 0, MAX_K)
        if length is not None:
            check_range("the length", length, 1, MAX_LENGTH)
        if not texts:
            raise IllegalArgumentException("pick, paste or upload a sample first")
        generator = TextGenerator(texts.values(), style)
        tokens = generator.tokens(k, length, seed, MAX_CHARACTERS)
        run = generator.longest_copy(tokens)
        text, copied = generator.join(tokens), generator.join(tokens[run])
        end = len(generator.join(tokens[: run.stop]))
        return cls(text[: end - len(copied)], copied, text[end:], len(tokens), len(tokens[run]))


def load(folder: files.PathLike | None = None) -> dict[str, str]:
    """The samples by name: a teacher's .txt files if a folder is given, then the shipped ones."""
    own = {} if folder is None else {path.name: samples.read(path) for path in _listed(folder)}
    return own | {
        path.stem.replace("-", " ").capitalize(): samples.read(path) for path in _listed(SHIPPED)
    }


def _listed(folder: files.PathLike) -> list[Path]:
    paths = [path for path in files.find(folder).iterdir() if not path.name.startswith(".")]
    found = sorted(path for path in paths if path.suffix.lower() == ".txt" and path.is_file())
    if not found:
        raise FileNotFoundError(errno.ENOENT, "no .txt file is in this folder", str(folder))
    return found
