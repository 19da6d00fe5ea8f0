"""A model that the first release saved. That release wrote the files, so never write them anew."""

import hashlib
import io
import json
from pathlib import Path

import numpy as np
import pytest

from classifier import Email, registry
from models.ngram.hashing import featurise

HERE = Path(__file__).parent
TEXTS = json.loads((HERE / "ngram-1.json").read_text())


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: ascii(text["content"][:20]))
def test_a_text_has_the_hashes_and_the_scores_that_ngram_1_gave_it(text):
    email = Email(text["content"], text["headers"])
    (features,) = featurise([email])
    assert features.counts[0].sum(axis=0).tolist() == text["features"]
    buckets = np.sort(features.buckets).astype("<u4")
    assert hashlib.sha256(buckets.tobytes()).hexdigest() == text["sha256"]
    scores = registry.load(HERE / "ngram-1.model").scores(email)
    assert scores == pytest.approx(text["scores"], abs=1e-12)


def test_a_model_with_a_table_for_each_label_keeps_its_answers_and_goes_on_learning():
    model = registry.load(HERE / "ngram-1-three-labels.model")
    stream = io.StringIO()
    model.save(stream)
    saved_again = type(model).load(io.StringIO(stream.getvalue()))
    for text, scores in json.loads((HERE / "ngram-1-three-labels.json").read_text()).items():
        assert model.scores(Email(text)) == pytest.approx(scores, abs=1e-12)
        assert saved_again.scores(Email(text)) == model.scores(Email(text))
    model.learn([Email("cash for the cat")], ["work"])
    assert model.classify_many([Email("cash for the cat"), Email("free prize")]) == ["work", "spam"]
