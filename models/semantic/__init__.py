"""`ngram` and a pretrained sentence encoder together, for topics and intents."""

from models.semantic.model import SemanticClassifier

__all__ = ["SemanticClassifier"]
