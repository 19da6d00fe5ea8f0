"""New text from sample texts (`TextGenerator`) or from rules (`Grammar`)."""

from classifier.generator.grammar import Grammar
from classifier.generator.markov import TextGenerator

__all__ = ["Grammar", "TextGenerator"]
