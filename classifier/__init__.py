"""The contracts of a classifier, and everything that works with any classifier."""

from classifier import registry
from classifier.base import Classifier
from classifier.classifiable import Classifiable
from classifier.email import Email
from classifier.errors import IllegalArgumentException, InseparableError
from classifier.evidence import Evidence, Step
from classifier.loader import DataLoader
from classifier.row import Row
from classifier.split import Split
from classifier.weather import Weather

__all__ = [
    "Classifiable",
    "Classifier",
    "DataLoader",
    "Email",
    "Evidence",
    "IllegalArgumentException",
    "InseparableError",
    "Row",
    "Split",
    "Step",
    "Weather",
    "registry",
]
