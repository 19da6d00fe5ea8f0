"""The usual scikit-learn script, as a peer.

python -m benchmarks.with_sklearn NAME TRAIN TEST [MODEL]    prints the accuracy, and saves
python -m benchmarks.with_sklearn MODEL TEXT                 prints a label
"""

import pickle
import sys
from pathlib import Path
from pkgutil import resolve_name

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from benchmarks.tables import rows

LEARNERS = {
    "bayes": "sklearn.naive_bayes:MultinomialNB",
    "tree": "sklearn.tree:DecisionTreeClassifier",
    "pruned": "benchmarks.with_sklearn:pruned_tree",
}


def pruned_tree() -> object:
    """What `cart` does, but with three strengths of pruning where it tries forty-two."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier

    return GridSearchCV(DecisionTreeClassifier(), {"ccp_alpha": [1e-4, 1e-3, 1e-2]})


def evaluate(name: str, train: str, test: str, saved: str | None = None) -> None:
    labels, texts = zip(*rows(Path(train)), strict=True)
    model = make_pipeline(CountVectorizer(), resolve_name(LEARNERS[name])()).fit(texts, labels)
    labels, texts = zip(*rows(Path(test)), strict=True)
    print(model.score(texts, labels))
    if saved:
        Path(saved).write_bytes(pickle.dumps(model))


if __name__ == "__main__":
    if sys.argv[1] in LEARNERS:
        evaluate(*sys.argv[1:])
    else:
        print(pickle.loads(Path(sys.argv[1]).read_bytes()).predict([sys.argv[2]])[0])
