"""The peers that are libraries, as a program: `... NAME train|score TABLE MODEL`.

`score` prints each row's label and a number that is above zero for spam.
`... NAME test TRAINING_TABLE TABLE` trains a scikit-learn peer and prints its number of errors.
"""

import math
import pickle
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.peers.tasks import read_table

_TOKEN = re.compile(r"\w+|[^\w\s]")


def train(name: str, labels: Sequence[str], texts: Sequence[str], model: Path) -> None:
    if name != "fastText":
        model.write_bytes(pickle.dumps(pipeline(name).fit(texts, labels)))
        return
    import fasttext

    lines = model.with_suffix(".txt")
    rows = zip(labels, map(_tokens, texts), strict=True)
    lines.write_text("".join(f"__label__{label} {text}\n" for label, text in rows), "utf-8")
    settings = {"epoch": 25, "lr": 1.0, "wordNgrams": 2, "dim": 20, "thread": 1, "verbose": 0}
    fasttext.train_supervised(str(lines), **settings).save_model(str(model))


def score(name: str, texts: Sequence[str], model: Path) -> list[float]:
    if name == "fastText":
        import fasttext

        # With numpy 2, the wrapper's own `predict` fails on one text and garbles a list's chances.
        predict = fasttext.load_model(str(model)).f.predict
        answers = (predict(_tokens(text) + "\n", 2, 0.0, "strict") for text in texts)
        chances = ({label: chance for chance, label in answer} for answer in answers)
        return [math.log(each["__label__spam"] / each["__label__ham"]) for each in chances]
    fitted = pickle.loads(model.read_bytes())
    if name == "Naive Bayes":
        return [spam - ham for ham, spam in fitted.predict_log_proba(texts)]
    return list(fitted.decision_function(texts))


def pipeline(name: str) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return {
        "Naive Bayes": make_pipeline(CountVectorizer(), MultinomialNB()),
        "Word SVM": make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0)),
        "Char SVM": make_pipeline(characters, LinearSVC(random_state=0)),
    }[name]


def _tokens(text: str) -> str:
    return " ".join(_TOKEN.findall(text.lower()))


def main(name: str, action: str, table: str, other: str) -> None:
    labels, texts = zip(*read_table(Path(table)), strict=True)
    if action == "train":
        train(name, labels, texts, Path(other))
    elif action == "test":
        truth, unseen = zip(*read_table(Path(other)), strict=True)
        print((pipeline(name).fit(texts, labels).predict(unseen) != truth).sum())
    else:
        for label, number in zip(labels, score(name, texts, Path(other)), strict=True):
            print(label, number)


if __name__ == "__main__":
    main(*sys.argv[1:])
