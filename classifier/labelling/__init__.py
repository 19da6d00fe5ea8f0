"""Finishing a partly labelled data set. Start with `predicting`; `sheets` reads and writes it."""

from classifier.labelling.predicting import Guess, Labelling, label

__all__ = ["Guess", "Labelling", "label"]
