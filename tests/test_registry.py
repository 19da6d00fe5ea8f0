import io
import subprocess
import sys
from pathlib import Path

import pytest

import models
from classifier import Email, IllegalArgumentException, modelfile, registry, settings
from models import NaiveBayes, RatioFilter

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(autouse=True)
def own_registrations(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Call to put a package with these entry points on the path."""
    monkeypatch.syspath_prepend(tmp_path)

    def add(package, *entries):
        info = tmp_path / f"{package}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        (info / "entry_points.txt").write_text("\n".join(["[classifier.models]", *entries]))

    return add


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(IllegalArgumentException, match="bayes, cart, ngram, ratio, semantic, tree"):
        registry.get("nope")
    assert not hasattr(models, "Nope")
    assert "Cart" in dir(models)


def test_a_registered_class_is_found_by_name_and_keeps_it():
    assert registry.register("mine")(NaiveBayes) is registry.get("mine") is NaiveBayes
    assert "mine" in registry.names()
    for name in "mine", "tree":
        with pytest.raises(IllegalArgumentException, match="taken"):
            registry.register(name)(RatioFilter)
    with pytest.raises(IllegalArgumentException, match="Classifier class"):
        registry.register("other")(dict)


def test_a_broken_plugin_breaks_only_itself(install, run):
    install("one", "gone = no_such_module:X", "odd = json:dumps", "twin = models.bayes:NaiveBayes")
    install("two", "twin = models.ratio:RatioFilter", "tree = models.bayes:NaiveBayes")
    listing = run("list").stdout
    for cause in "no_such_module", "not a Classifier", "taken twice", "asks for this name too":
        assert cause in listing
    assert "--set delta=FLOAT (default 0.7)" in listing
    assert registry.get("tree") is models.ClassificationTree
    compared = run("compare", "sample:data/weather/train.csv")
    assert "left out gone" in compared.stderr
    assert "cart" in compared.stdout


def test_a_scripts_own_models_file_is_named_as_the_cause(tmp_path):
    (tmp_path / "models.py").touch()
    done = python("from classifier import registry; registry.get('tree')", tmp_path)
    assert "models.py hides our 'models' package" in done.stderr


def test_the_assignments_classes_import_nothing_heavy(tmp_path):
    code = (
        "import sys; from classifier import *\n"
        "from models import ClassificationTree, NaiveBayes, RatioFilter\n"
        "for cls in ClassificationTree, NaiveBayes, RatioFilter:\n"
        "    cls([Email('a'), Email('b')], ['ham', 'spam']).classify(Email('a'))\n"
        "print({'numpy', 'click', 'chardet', 'sklearn', 'selectolax'} & set(sys.modules))"
    )
    assert python(code, tmp_path).stdout == "set()\n"


@pytest.mark.parametrize("name", ["tree", "bayes-1", "ratio-1", "ngram-1"])
def test_a_file_of_every_released_format_opens(name):
    model = registry.load(FORMATS / f"{name}.model")
    assert type(model) is registry.get(name.partition("-")[0])
    assert model.classify_many([Email("lunch at noon"), Email("win cash now")]) == ["ham", "spam"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Classifier: os.system 1\n{}", "no classifier 'os.system'"),
        (b"Classifier: bayes 2\n{}", "reads bayes format 1, not 2"),
        (b'Classifier: bayes 1\n{"delta":', "damaged"),
        (b"Classifier: ratio 1\n[]", "damaged"),
        (b"Classifier: ratio 1\n" + b"[" * 100_000, "damaged"),
        (b"\x80\x04pickle", "not a model"),
        (b"", "line 1"),
    ],
    ids=range(7),
)
def test_a_bad_model_file_is_refused_by_name(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(IllegalArgumentException, match=f"bad: .*{message}"):
        registry.load(tmp_path / "bad")


def test_a_class_loads_only_its_own_files():
    with pytest.raises(IllegalArgumentException, match="Classifier: bayes 1"):
        NaiveBayes.load(io.StringIO(modelfile.header("ratio", 1)))


def test_settings_are_typed_by_the_signature():
    class Plugin(NaiveBayes):
        def __init__(self, data, results, on: bool = False, n: "int | None" = None,
                     where: Path = Path(), plain=0.5, other: "list[int] | Unknown" = None):  # noqa: F821  # fmt: skip
            self.got = on, n, where, plain

    trainer = settings.configure(Plugin, ["on=Yes", "n = 3", "where=a=b", "plain=2"])
    assert trainer([], []).got == (True, 3, Path("a=b"), 2.0)
    for bad, message in [("on=maybe", "type bool"), ("n", "KEY=VALUE"), ("other=1", "no setting")]:
        with pytest.raises(IllegalArgumentException, match=message):
            settings.configure(Plugin, [bad])
