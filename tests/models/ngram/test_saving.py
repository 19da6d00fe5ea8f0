import io
import json
import os
import subprocess

import pytest

from classifier import Email, IllegalArgumentException, files, registry
from models import NgramClassifier


def test_a_loaded_model_gives_the_very_same_answers_and_file(sms, model, saved, reloaded):
    loaded = reloaded(model)
    assert loaded.scores_many(sms[0]) == model.scores_many(sms[0])
    assert loaded.most_telling() == model.most_telling()
    assert saved(loaded) == saved(model)


def test_the_file_does_not_depend_on_pythons_hash_seed(corpus, executable, tmp_path):
    for seed in "12":
        command = [executable, "train", corpus("tasks") / "course/train.csv", "-m", tmp_path / seed]
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        {"labels": ["spam"]},
        {"labels": ["spam", "ham"]},
        {"labels": [1, 2]},
        {"labels": ["a", "b", "c"]},
        {"words": "text"},
        {"scorers": []},
        {"handicap": -1},
        {"handicap": [2.2, 2.2]},
        {"alarm": "high"},
        {"sharpness": float("nan")},
        {"step": 0},
        {"bias": float("inf")},
        {"scale": 0},
        {"scale": 256},
        {"weights": "AAAA"},
        {"scales": "not base64"},
        {"stored": ""},
        {"stored": "AAAA"},
        {"stored": None},
    ],
    ids=str,
)
def test_a_damaged_file_is_refused(model, saved, damage):
    header, body = saved(model).split("\n", 1)
    state = json.loads(body)
    (state if set(damage) <= set(state) else state["scorers"][0]).update(damage)
    with pytest.raises(IllegalArgumentException, match="damaged"):
        NgramClassifier.load(io.StringIO(f"{header}\n{json.dumps(state)}"))


def test_the_demo_model_is_small_and_tells_plain_cases_apart():
    assert files.find("sample:data/demo/ngram.model").stat().st_size <= 3_000_000
    texts = ["Claim your free prize now", "The patch fixes the build on Debian"]
    demo = registry.load("sample:data/demo/ngram.model")
    assert demo.classify_many([Email(text) for text in texts]) == ["spam", "ham"]
