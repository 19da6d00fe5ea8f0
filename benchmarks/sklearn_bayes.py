"""The usual scikit-learn script: `python sklearn_bayes.py TRAIN TEST` prints the accuracy."""

import csv
import sys

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def read(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [text for _, text in rows], [label for label, _ in rows]


if __name__ == "__main__":
    csv.field_size_limit(2**31 - 1)
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(*read(sys.argv[1]))
    print(model.score(*read(sys.argv[2])))
