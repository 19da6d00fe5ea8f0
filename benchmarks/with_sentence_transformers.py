"""The peer of `semantic`: the same encoder in sentence-transformers, under a logistic regression.

    python with_sentence_transformers.py train|classify TABLE MODEL

It imports nothing of ours, so that it can run in an environment of its own.
"""

import csv
import pickle
import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer


def main(job: str, table: str, model: str) -> None:
    with open(table, encoding="utf-8", newline="") as file:
        labels, texts = zip(*list(csv.reader(file))[1:], strict=True)
    name = "sentence-transformers/all-MiniLM-L6-v2"
    encoder = SentenceTransformer(name, device="cpu", local_files_only=job == "classify")
    encoder.max_seq_length = 128
    vectors = encoder.encode(list(texts))
    if job == "train":
        from sklearn.linear_model import LogisticRegression

        fitted = LogisticRegression(C=30, max_iter=1000).fit(vectors, labels)
        Path(model).write_bytes(pickle.dumps(fitted))
    else:
        print("\n".join(pickle.loads(Path(model).read_bytes()).predict(vectors)))


if __name__ == "__main__":
    main(*sys.argv[1:])
