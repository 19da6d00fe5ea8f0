"""`semantic`, with its real encoder, which is downloaded once."""

import io
import json
import math
import os
import pickle
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from classifier import Email, IllegalArgumentException, readers, registry
from models import NgramClassifier, SemanticClassifier
from models.semantic import kernel_ridge, sources
from models.semantic import model as semantic

TOPICS = {
    "a": ["my puppy barks", "the kitten purrs", "a horse gallops", "cows graze"],
    "b": ["bake the bread", "a bowl of soup", "fry some onions", "pasta with cheese"],
    "c": ["it rains hard", "snow is falling", "a sunny morning", "thunder and wind"],
}
DATA = [Email(text) for texts in TOPICS.values() for text in texts]
LABELS = [label for label, texts in TOPICS.items() for _ in texts]
UNSEEN = [Email("dogs"), Email("pizza"), Email("blizzard")]


@pytest.fixture(scope="module")
def model():
    return SemanticClassifier(DATA, LABELS)


@pytest.fixture
def folder(model, tmp_path):
    return shutil.copytree(sources.named_by_user(semantic.DEFAULT_ENCODER).folder, tmp_path / "own")


@pytest.fixture
def no_hub(model, monkeypatch):
    """Every request to the hub fails, and is listed."""
    asked = []

    def refuse(name, *others, **options):
        asked.append(name)
        raise ConnectionError("offline")

    for function in "list_repo_files", "hf_hub_download":
        monkeypatch.setattr(huggingface_hub, function, refuse)
    return asked


def saved(model, **changes):
    model.save(text := io.StringIO())
    first, state = text.getvalue().split("\n", 1)
    state = json.loads(state)
    for key, change in changes.items():
        state[key] = state[key] | change if isinstance(change, dict) else change
    return io.StringIO(f"{first}\n{json.dumps(state)}")


def test_it_knows_words_that_training_never_showed(model):
    assert model.classify_many(UNSEEN) == ["a", "b", "c"]
    assert model.classify_many([]) == []


def test_few_examples_give_far_fewer_errors_than_ngram_and_honest_probabilities(corpus):
    data, labels = readers.load(corpus("topics") / "banking-10/train.csv")
    others, truth = (each[::20] for each in readers.load(corpus("topics") / "banking/train.csv"))
    model, plain = SemanticClassifier(data, labels), NgramClassifier(data, labels)
    errors = [np.mean(np.array(each.classify_many(others)) != truth) for each in (model, plain)]
    assert errors[0] < 0.75 * errors[1]
    doubt = np.mean([1 - math.exp(max(each.values())) for each in model.scores_many(others)])
    assert doubt == pytest.approx(errors[0], abs=0.06)


def test_in_a_script_that_the_encoder_lacks_it_relies_on_ngram(corpus):
    cherokee = str.maketrans({chr(97 + n): chr(0xAB70 + n) for n in range(26)})
    data, labels = readers.load(corpus("topics") / "banking/train.csv")
    kept = sorted(set(labels))[:12]
    pairs = [(e, label) for e, label in zip(data, labels, strict=True) if label in kept]
    data = [Email(each.content.lower().translate(cherokee)) for each, _ in pairs]
    labels = [label for _, label in pairs]
    errors = [
        np.sum(np.array(cls(data[::6], labels[::6]).classify_many(data[1::3])) != labels[1::3])
        for cls in (SemanticClassifier, NgramClassifier)
    ]
    assert errors[0] <= 1.15 * errors[1]


@pytest.mark.parametrize("text", ["", "the dogs bark \ud800", "snow and soup " * 500])
def test_its_evidence_adds_up(model, text):
    email = Email(text, "From: a@work.example")
    (label, best), (_, second), _ = sorted(model.scores(email).items(), key=lambda item: -item[1])
    signed = [each.weight * (1 if each.label == label else -1) for each in model.explain(email)]
    assert sum(signed) == pytest.approx(best - second)


def test_the_telling_word_weighs_most(model):
    words = [
        each for each in model.explain(Email("there is pizza here")) if each.origin == "content"
    ]
    assert (words[0].text, words[0].label) == ("pizza", "b")


def test_held_out_scores_are_those_of_a_fit_without_the_example_and_its_duplicates():
    random = np.random.RandomState(0)
    vectors, labels = random.randn(20, 384).astype(np.float32), np.arange(20) % 2
    vectors[2] = vectors[0]
    model, held_out = kernel_ridge.KernelRidge.fit(vectors, labels)
    points = model.examples.astype(float) / 508
    kernel = np.exp(-kernel_ridge.GAMMA / 2 * np.square(points[:, None] - points).sum(axis=-1))
    for left_out in [0, 2], [5]:
        rest = np.setdiff1d(np.arange(20), left_out)
        ridged = kernel[rest][:, rest] + kernel_ridge.RIDGE * np.eye(len(rest))
        refit = kernel[left_out][:, rest] @ np.linalg.solve(ridged, np.eye(2)[labels[rest]] - 0.5)
        assert held_out[left_out] == pytest.approx(refit, abs=1e-4)


def test_past_the_kernels_limit_it_keeps_some_of_every_label(monkeypatch):
    monkeypatch.setattr(semantic, "MAX_KERNEL_EXAMPLES", 9)
    model = SemanticClassifier(DATA * 3, LABELS * 3)
    assert len(model.held_out_scores()) == 36
    assert model.classify_many(DATA) == LABELS
    assert len(model._kernel.examples) == 9 + len(TOPICS)


def test_once_fetched_it_trains_loads_and_travels_to_workers_offline(model, no_hub):
    for copy in SemanticClassifier.load(saved(model)), pickle.loads(pickle.dumps(model)):
        assert copy.scores_many(UNSEEN) == SemanticClassifier(DATA, LABELS).scores_many(UNSEEN)
    assert no_hub == []


def test_a_file_never_causes_a_download_but_the_user_can(model, no_hub, monkeypatch):
    for name in "someone/encoder", "//host.example/share":
        with pytest.raises(IllegalArgumentException, match=r"not here.*CLASSIFIER_ENCODER"):
            SemanticClassifier.load(saved(model, encoder={"name": name}))
    assert no_hub == []
    monkeypatch.setenv(sources.VARIABLE, "someone/encoder")
    with pytest.raises(IllegalArgumentException, match=r"cannot download .*offline"):
        SemanticClassifier.load(saved(model, encoder={"name": "someone/encoder"}))


def test_a_folder_can_move_but_another_encoder_is_refused(folder, no_hub, monkeypatch):
    model = SemanticClassifier(DATA, LABELS, encoder=str(folder))
    assert SemanticClassifier.load(saved(model)).classify_many(UNSEEN) == ["a", "b", "c"]
    moved = folder.rename(folder.with_name("moved"))
    monkeypatch.setenv(sources.VARIABLE, str(moved))
    assert SemanticClassifier.load(saved(model)).classify_many(UNSEEN) == ["a", "b", "c"]
    with (moved / "tokenizer.json").open("a") as tokenizer:
        tokenizer.write("\n")
    with pytest.raises(IllegalArgumentException, match="are another"):
        SemanticClassifier.load(saved(model))


def test_what_is_no_encoder_is_named(folder):
    for name in "", "no such name", folder / "onnx":
        with pytest.raises(IllegalArgumentException, match="this is no encoder"):
            SemanticClassifier(DATA, LABELS, encoder=name)
    (folder / "onnx/model_quantized.onnx").write_text("rubbish")
    with pytest.raises(IllegalArgumentException, match="cannot run this encoder"):
        SemanticClassifier(DATA, LABELS, encoder=folder)


@pytest.mark.parametrize(
    "change",
    [{"weights": [1, math.nan]}, {"kernel": {"step": 0}}, {"kernel": {"examples": "AA=="}}],
)
def test_a_damaged_file_is_refused(model, change):
    with pytest.raises(IllegalArgumentException, match="damaged"):
        SemanticClassifier.load(saved(model, **change))


def test_the_command_fetches_the_encoder_once_and_only_when_it_is_named(tmp_path, executable):
    def notes(*arguments):
        command = [executable, *arguments, "sample:data/emails/train.csv"]
        environment = os.environ | {"HF_HOME": str(tmp_path / "hub")}
        return subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, check=True
        ).stderr

    notes("compare")
    assert not (tmp_path / "hub").exists()
    assert "Downloading the encoder" in notes("train", "-c", "semantic", "-m", "model")
    assert "Downloading" not in notes("train", "-c", "semantic", "-m", "model")
    assert "Downloading" not in notes("evaluate", "-m", "model")


def test_it_needs_no_pytorch_and_switches_the_runtimes_reports_off(model, tmp_path):
    registry.save(model, tmp_path / "model")
    script = (
        "import os, sys; from classifier import registry; registry.load(sys.argv[1]);"
        "print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {key: value for key, value in os.environ.items() if not key.startswith("ORT_")}
    command = [sys.executable, "-c", script, tmp_path / "model"]
    assert subprocess.run(command, env=environment, capture_output=True).stdout == b"False 1\n"
