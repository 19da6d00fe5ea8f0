import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from classifier import Email, IllegalArgumentException, files, registry
from classifier.sklearn import Estimator
from models import NaiveBayes

FRAME = pd.read_csv(files.find("sample:data/emails/train.csv"))
TEXTS, LABELS = FRAME["Message"], FRAME["Category"]


@pytest.mark.parametrize("name", registry.names())
def test_a_list_a_column_and_a_frame_score_as_the_classifier_itself(name):
    model = registry.get(name)(list(map(Email, TEXTS[::2])), list(LABELS[::2]))
    expected = model.calculateAccuracy(list(map(Email, TEXTS[1::2])), list(LABELS[1::2]))
    halves = [(np.arange(0, len(TEXTS), 2), np.arange(1, len(TEXTS), 2))]
    for table in list(TEXTS), TEXTS, FRAME[["Message"]]:
        assert cross_val_score(Estimator(name), table, LABELS, cv=halves) == [expected["Overall"]]


def test_a_grid_search_tunes_settings_inside_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(lambda s: s.str.lower()), Estimator("ratio"))
    search = GridSearchCV(pipeline, {"estimator__threshold": [1e-200, 1.0]}, error_score="raise")
    assert search.fit(TEXTS, LABELS).best_params_ == {"estimator__threshold": 1.0}


def test_a_grid_search_chooses_among_names_by_auc():
    search = GridSearchCV(Estimator(), {"name": ["tree", "bayes"]}, scoring="roc_auc")
    assert search.fit(TEXTS, LABELS == "spam").best_params_ == {"name": "bayes"}


def test_probabilities_are_the_normalised_scores_and_labels_keep_their_type():
    estimator = clone(Estimator("bayes", delta=0.3)).fit(TEXTS, (LABELS == "spam") * 10 + 2)
    scores = NaiveBayes(list(map(Email, TEXTS)), list(LABELS), 0.3).scores(Email("free prize"))
    odds = np.exp(scores["spam"] - scores["ham"])
    estimator = pickle.loads(pickle.dumps(estimator))
    assert is_classifier(estimator)
    assert estimator.predict([Email("free prize")]).tolist() == [12]
    assert estimator.predict_proba(["free prize"])[0] == pytest.approx(
        np.array([1, odds]) / (1 + odds)
    )


def test_numbers_train_the_trees():
    table, targets = load_iris(return_X_y=True, as_frame=True)
    assert cross_val_score(Estimator("cart"), table, targets).mean() > 0.9
    fitted = Estimator("tree").fit(table, targets)
    assert fitted.predict(table.to_numpy()).tolist() == fitted.predict(table).tolist()
    with pytest.raises(IllegalArgumentException, match="8 columns, but had 4"):
        fitted.predict(np.hstack([table, table]))
    scaled = make_pipeline(StandardScaler(), Estimator("cart")).fit(table, targets)
    assert scaled.decision_function(table).shape == (150, 3)
    counted = make_pipeline(CountVectorizer(), Estimator("tree")).fit(["aa", "bb"], ["x", "y"])
    assert counted.predict(["bb"]).tolist() == ["y"]


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (["a", np.nan], {}, "row 1 holds nan"),
        ("ab", {}, "not a single one"),
        ([["a", "b"], ["c", "d"]], {}, "pass only its column"),
        (["a", "b"], {"gamma": 1}, "no setting 'gamma'"),
    ],
)
def test_mistakes_are_named(table, settings, message):
    with pytest.raises(IllegalArgumentException, match=message):
        Estimator("bayes", **settings).fit(table, ["ham", "spam"])


def test_predicting_needs_fitting():
    with pytest.raises(NotFittedError):
        Estimator().predict(["a"])
