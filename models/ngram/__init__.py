"""The most accurate classifier for text: a linear model over hashed n-grams."""

from models.ngram.model import NgramClassifier

__all__ = ["NgramClassifier"]
