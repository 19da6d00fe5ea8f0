"""`explain` prints reasons that add up."""

import json
import math
from pathlib import Path

import pytest

TRAIN = "sample:data/emails/train.csv"
TEXT = "Claim your free prize at lunch today, free for all the family"


@pytest.mark.parametrize("name", ["bayes", "ratio", "ngram"])
@pytest.mark.parametrize("top", [1, 100])
def test_the_reasons_shown_add_up_to_the_log_odds(run, name, top):
    run("train", TRAIN, "-c", name, "-m", "model")
    found = json.loads(run("explain", "-m", "model", "--text", TEXT, "--top", top, "--json").stdout)
    signed = [e["weight"] * (1 if e["label"] == "spam" else -1) for e in found["evidence"]]
    log_odds = found["scores"]["spam"] - found["scores"]["ham"]
    assert sum(signed) == pytest.approx(log_odds, abs=1e-3)
    assert found["total"] == {"label": found["label"], "weight": pytest.approx(abs(log_odds), 1e-3)}


def test_bayes_starts_from_the_share_of_each_label(run):
    run("train", TRAIN, "-c", "bayes", "-m", "model")
    printed = run("explain", "-m", "model", "--text", TEXT).stdout
    assert printed.splitlines()[1].split() == [
        "ham",
        f"{math.log(140 / 54):.2f}",
        "(starting",
        "odds)",
    ]


def test_ratio_prints_the_handouts_spam_scores_and_their_product(run):
    Path("a.csv").write_text("label,text\nspam,win now\nspam,win\nham,lunch now\nham,lunch\n")
    run("train", "a.csv", "-c", "ratio", "--set", "threshold=5", "-m", "model")
    assert run("explain", "-m", "model", "--text", "win win lunch now").stdout == (
        "ham\n"
        "  spam    2.77  win      SpamScore 4, 2 times\n"
        "  ham     1.39  lunch    SpamScore 0.25\n"
        "  spam    1.39  (total)\n"
        "  The text's SpamScore is 4, not above the threshold 5.\n"
    )
