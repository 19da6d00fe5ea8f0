"""A model that the first release saved. That release wrote the files, so never write them anew."""

import hashlib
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
