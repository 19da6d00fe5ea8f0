"""How long `classifier api` takes to answer, beside scikit-learn: `python -m benchmarks.api`."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Command, print_table, workspace
from benchmarks.serving import milliseconds, serving
from classifier import Email, readers

TASKS = ("sms", "enron1")
SINGLES = 500
BATCH, BATCHES = 500, 5

# What one would write without us: TF-IDF and logistic regression, behind the same web server.
_PEER = """
import json, logging, sys, flask, waitress
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(*json.load(open(sys.argv[1])))
app = flask.Flask("peer")
@app.post("/classify")
def classify():
    body = json.loads(flask.request.get_data())
    inputs = body if isinstance(body, list) else [body]
    rows = model.predict_proba([each["text"] for each in inputs])
    return [{"label": model.classes_[row.argmax()], "probability": row.max()} for row in rows]
logging.disable()
server = waitress.create_server(app, host="127.0.0.1", port=0)
print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
server.run()
"""


def examples(path: Path) -> tuple[list[str], list[str]]:
    """A table's texts and labels."""
    points, labels = readers.load(path)
    return [point.content for point in points if isinstance(point, Email)], labels


def timings(command: Command, texts: list[str]) -> list[str]:
    """The median and 99th percentile for one text, and the texts a second in batches."""
    with serving(command) as server:
        inputs = [{"text": text} for text in texts]
        singles = [milliseconds(server, "/classify", json.dumps(one)) for one in inputs[:SINGLES]]
        batch = inputs[:BATCH]
        batches = [milliseconds(server, "/classify", json.dumps(batch)) for _ in range(BATCHES)]
    return [
        f"{statistics.median(singles):.2f} ms",
        f"{statistics.quantiles(singles, n=100)[-1]:.2f} ms",
        f"{1000 * len(batch) / statistics.median(batches):,.0f}",
    ]


def rows(folder: Path) -> Iterator[list[str]]:
    for task in TASKS:
        train, test = (folder / "tasks" / task / f"{part}.csv" for part in ("train", "test"))
        model, pairs = folder / f"{task}.model", folder / f"{task}.json"
        subprocess.run([CLASSIFIER, "train", train, "-m", model], check=True, capture_output=True)
        pairs.write_text(json.dumps(examples(train)))
        texts, _ = examples(test)
        yield [task, "classifier", *timings([CLASSIFIER, "api", "-m", model, "--port", "0"], texts)]
        yield [task, "scikit-learn", *timings([sys.executable, "-c", _PEER, pairs], texts)]


def main() -> None:
    header = ["Task", "Server", "One text, median", "99th percentile", "Texts a second, in batches"]
    with workspace("tasks") as folder:
        print_table(header, rows(folder))


if __name__ == "__main__":
    main()
