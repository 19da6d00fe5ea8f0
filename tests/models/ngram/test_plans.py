import numpy as np
import pytest

from classifier import Email
from models.ngram import plans, prepared


@pytest.mark.parametrize(
    ("sizes", "characters", "plan"),
    [
        ([150, 150], 1000, plans.CORRECT_BAYES),
        ([1000, 149], 1000, plans.FROM_SCRATCH),
        ([150, 150], 160, plans.FROM_SCRATCH),
        ([150, 150, 150], 1000, plans.FROM_SCRATCH),
    ],
    ids=["mail", "a rare label", "text messages", "three labels"],
)
def test_the_svm_starts_from_bayes_only_where_that_is_a_good_judge(
    padding, sizes, characters, plan
):
    labels = np.arange(len(sizes)).repeat(sizes)
    rows = prepared.rows([Email(padding[:characters])]) * len(labels)
    assert plans.plan_for(rows, labels) == plan
