import io
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, IllegalArgumentException, readers
from models import NgramClassifier
from models.ngram import nbsvm, scorer
from models.ngram.weights import Entries, store


@pytest.fixture(scope="module")
def banking(corpus):
    """Ten examples of each of 77 labels, and a sample of texts to test on."""
    folder = corpus("topics") / "banking-10"
    data, labels = readers.load(folder / "test.csv")
    return readers.load(folder / "train.csv"), (data[::5], labels[::5])


@pytest.fixture(scope="module")
def intents(banking):
    return NgramClassifier(*banking[0])


def accuracy(model, data, labels):
    return model.calculateAccuracy(data, labels)["Overall"]


def test_few_examples_of_many_labels_beat_a_character_svm(banking, intents):
    assert accuracy(intents, *banking[1]) > 1 - 815 / 3080


def test_its_confidence_foretells_its_accuracy(banking, intents):
    sureness = np.mean(
        [math.exp(max(each.values())) for each in intents.scores_many(banking[1][0])]
    )
    assert sureness == pytest.approx(accuracy(intents, *banking[1]), abs=0.08)


def test_a_loaded_model_gives_the_same_answers_in_batches_of_any_size(
    banking, intents, saved, reloaded, monkeypatch
):
    loaded, expected = reloaded(intents), intents.scores_many(banking[1][0][:30])
    monkeypatch.setattr(scorer, "MAX_LOOKUPS", 1000)
    assert loaded.scores_many(banking[1][0][:30]) == expected
    assert saved(loaded) == saved(intents)


def test_a_correction_holds_and_spares_the_rest(banking, intents, reloaded):
    learner, text = reloaded(intents), Email("my qwyzzle is blorfted")
    learner.learn([text], ["card_arrival"])
    assert math.exp(reloaded(learner).scores(text)["card_arrival"]) > 0.9
    assert accuracy(learner, *banking[1]) > accuracy(intents, *banking[1]) - 0.02


def test_the_file_follows_the_data_and_not_the_labels(sms, saved, reloaded, monkeypatch):
    monkeypatch.setattr(nbsvm, "MIN_WEIGHTS", 0)
    monkeypatch.setattr(nbsvm, "MIN_CELLS", 0)
    data = sms[0][:300]
    few, many = (NgramClassifier(data, [f"t{i % n}" for i in range(300)]) for n in (10, 260))
    assert len(saved(many)) < 2 * len(saved(few))
    assert reloaded(many).classify(data[259]) == "t259"


@pytest.mark.parametrize(
    "damage",
    [{"bias": [0, 0]}, {"bias": []}, {"bias": [[0]]}, {"sizes": "AAAA"}, {"columns": None}],
    ids=str,
)
def test_a_damaged_table_is_refused(saved, damage):
    header, body = saved(NgramClassifier(list(map(Email, "abc")), list("abc"))).split("\n", 1)
    state = json.loads(body)
    state["scorers"][0].update(damage)
    with pytest.raises(IllegalArgumentException, match="damaged"):
        NgramClassifier.load(io.StringIO(f"{header}\n{json.dumps(state)}"))


@given(st.integers(1, 300), st.lists(st.integers(0, 29), min_size=1), st.integers(0, 99))
def test_stored_weights_give_back_the_rows_that_went_in(width, buckets, seed):
    random = np.random.default_rng(seed)
    rows = random.integers(-999, 999, (30, width), np.int16) * (random.random((30, width)) < 0.3)
    weights = store(Entries.of(np.arange(30), rows), width)
    assert weights.take(np.array(buckets)).tolist() == rows[buckets].tolist()
