"""The contracts of a classifier, and everything that works with any classifier."""

import sys

from classifier import registry
from classifier.core import java
from classifier.core.base import Classifier
from classifier.core.classifiable import Classifiable
from classifier.core.email import Email
from classifier.core.evidence import Evidence, Step
from classifier.core.loader import DataLoader
from classifier.core.row import Row
from classifier.core.split import Split
from classifier.core.weather import Weather
from classifier.errors import IllegalArgumentException, InseparableError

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
    "java",
    "registry",
]

# Like `os.path`, it can be imported by the name under which it is exported.
sys.modules[f"{__name__}.java"] = java
