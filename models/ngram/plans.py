"""How naive Bayes and the SVM share the work, which depends on how good a judge Bayes can be."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from models.ngram.features import Features, Indices


@frozen
class Plan:
    """What goes into a scorer, and how hard its SVM works. Cross-validation chose the numbers."""

    #: Bayes's mean lead as shares of the SVM's margin: what the SVM starts from, and what is added
    #: afterwards. The SVM wins on short texts, and Bayes where mail drifts.
    bayes_before: float
    bayes_after: float
    #: Of the solver, for the final scorer. Solving exactly is no more accurate on new texts.
    passes: int
    #: An example whose label leads by this margin when held out would hardly be a support vector.
    easy_lead: float


FROM_SCRATCH = Plan(bayes_before=0.0, bayes_after=0.7, passes=4, easy_lead=3.2)
CORRECT_BAYES = Plan(bayes_before=0.7, bayes_after=0.3, passes=2, easy_lead=2.2)
# With fewer examples of a label, Bayes knows them by heart, and leaves the SVM nothing to correct.
ENOUGH_EXAMPLES = 150
# In the median text. This is about 250 characters, and on shorter messages Bayes is a poor judge.
ENOUGH_FEATURES = 500


def plan_for(rows: Sequence[Features], labels: Indices) -> Plan:
    """The plan for these examples. Among more than two labels, Bayes would lead the SVM astray."""
    sizes = np.bincount(labels)
    are_long = np.median([len(row.buckets) for row in rows]) >= ENOUGH_FEATURES
    is_good = len(sizes) == 2 and sizes.min() >= ENOUGH_EXAMPLES and are_long
    return CORRECT_BAYES if is_good else FROM_SCRATCH
