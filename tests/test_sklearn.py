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
from sklearn.utils.estimator_checks import estimator_checks_generator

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
    with pytest.raises(IllegalArgumentException, match="8 features, but Estimator is expecting 4"):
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
        ([["a", 1], ["c", 2]], {}, "pass only the columns of text"),
        ([1, 2], {}, "one row or one column"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), {}, "the same name"),
        (["a", "b"], {"gamma": 1}, "no setting 'gamma'"),
    ],
)
def test_mistakes_are_named(table, settings, message):
    with pytest.raises(IllegalArgumentException, match=message):
        Estimator("bayes", **settings).fit(table, ["ham", "spam"])


def test_predicting_needs_fitting():
    with pytest.raises(NotFittedError):
        Estimator().predict(["a"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["tree", "cart"])
def test_scikit_learns_own_checks_pass(name):
    for estimator, check in estimator_checks_generator(Estimator(name)):
        if "array_api" not in check.func.__name__:  # That one needs SciPy started in a special way.
            check(estimator)


def test_fitting_on_an_array_and_predicting_on_a_frame_takes_the_columns_in_order():
    table, targets = load_iris(return_X_y=True, as_frame=True)
    fitted = Estimator("tree").fit(table.to_numpy(), targets)
    assert fitted.predict(table).tolist() == fitted.predict(table.to_numpy()).tolist()
    assert not hasattr(fitted, "feature_names_in_")


def test_a_frames_columns_are_found_by_name():
    table, targets = load_iris(return_X_y=True, as_frame=True)
    fitted = Estimator("tree").fit(table, targets)
    jumbled = table.iloc[:, ::-1].assign(note="a text")
    assert fitted.predict(jumbled).tolist() == fitted.predict(table).tolist()
    with pytest.raises(IllegalArgumentException, match="needs a frame with the columns sepal"):
        fitted.predict(table.iloc[:, :3].assign(other=1))


MAILS = pd.DataFrame(
    {"Subject": ["win cash", "lunch"] * 3, "Body": ["hello you"] * 6, "Spam": [1, 0] * 3}
)


def test_several_columns_of_text_are_all_read_and_saved_for_the_commands(run):
    fitted = Estimator("bayes").fit(MAILS[["Subject", "Body"]], MAILS["Spam"])
    assert fitted.predict(MAILS).tolist() == [1, 0] * 3
    assert fitted.predict([["lunch", "hello"], ["hello", "cash"]]).tolist() == [0, 1]
    registry.save(fitted.model_, "model")
    MAILS.assign(Note="a far longer text, which is about lunch").to_csv("new.csv", index=False)
    assert "6 of 6" in run("evaluate", "new.csv", "-m", "model").stdout


def test_a_saved_model_finds_its_columns_in_a_frame(run):
    MAILS.to_csv("mails.csv", index=False)
    run("train", "mails.csv", "--column", "Subject", "--column", "Body", "-c", "bayes", "-m", "m")
    assert Estimator.load("m").predict(MAILS).tolist() == ["1", "0"] * 3
    assert Estimator.load("m", classes=[0, 1]).score(MAILS, MAILS["Spam"]) == 1
    with pytest.raises(IllegalArgumentException, match="columns Subject, Body, but X has Body"):
        Estimator.load("m").predict(MAILS[["Body", "Spam"]])
    with pytest.raises(IllegalArgumentException, match="labels are 0, 1"):
        Estimator.load("m", classes=["ham", "spam"])


@pytest.mark.parametrize("path", ["sample:data/demo/ngram.model", "sample:trees/emails.txt"])
def test_a_saved_model_of_text_answers_as_it_does_by_itself(path):
    loaded = Estimator.load(path)
    assert loaded.classes_.tolist() == ["ham", "spam"]
    assert list(loaded.predict(TEXTS)) == registry.load(path).classify_many(list(map(Email, TEXTS)))
    with pytest.raises(IllegalArgumentException, match="X has 2 features"):
        loaded.predict(FRAME)


@pytest.mark.parametrize("as_frame", [True, False])
def test_a_saved_tree_of_numbers_answers_as_before(run, as_frame):
    table, targets = load_iris(return_X_y=True, as_frame=as_frame)
    fitted = Estimator("cart").fit(table, targets)
    registry.save(fitted.model_, "tree")
    loaded = Estimator.load("tree", classes=[0, 1, 2])
    assert loaded.predict(table).tolist() == fitted.predict(table).tolist()


def test_a_tree_of_named_numbers_refuses_an_array():
    with pytest.raises(IllegalArgumentException, match="X has no column names"):
        Estimator.load("sample:trees/weather.txt").predict([[1, 2, 3]])
