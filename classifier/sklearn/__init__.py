"""Our classifiers for scikit-learn and pandas. Needs the `sklearn` extra."""

from classifier import extras

extras.require("sklearn", "classifier.sklearn")

from classifier.sklearn.estimator import Estimator  # noqa: E402

__all__ = ["Estimator"]
