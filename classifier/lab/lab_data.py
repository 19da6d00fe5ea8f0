"""Everything that the lab's pages work with, loaded once."""

from typing import Self

from attrs import frozen

from classifier import files
from classifier.core.base import Classifier
from classifier.generator import Grammar
from classifier.lab import filters, sets, texts
from classifier.lab.counts import Counts


@frozen
class LabData:
    """The models, mails and texts. No request changes them."""

    classifiers: dict[str, filters.Filter]
    unusable: dict[str, str]
    ratio: Counts
    ratio_origin: str
    mails: dict[str, list[sets.Mail]]
    samples: dict[str, str]
    paper: Grammar

    @property
    def threshold(self) -> str:
        """The ratio filter's own threshold, as one would type it."""
        return format(self.ratio.threshold, ".15g")

    @classmethod
    def load(cls, model: Classifier | None = None, folder: files.PathLike | None = None) -> Self:
        """The shipped data, with a model and a folder of texts of your own if given.

        The pages that need word counts use `model` only if it is a ratio filter.
        """
        samples = texts.load(folder)
        ready, unusable = filters.gather(model)
        ratio, origin = next(
            (each.model, each.origin) for each in ready.values() if isinstance(each.model, Counts)
        )
        return cls(ready, unusable, ratio, origin, sets.load(), samples, Grammar.read())
