import copy
import io
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import (
    Classifier,
    DataLoader,
    Email,
    IllegalArgumentException,
    InseparableError,
    Row,
    Split,
    Step,
    Weather,
    files,
    registry,
)
from classifier.core import treefile
from models import ClassificationTree

DEEP = 50_000

words = st.lists(st.sampled_from(["a", "b", "c", "d", "e", "f~g"]), max_size=6).map(" ".join)
small = st.integers(-4, 4)
kinds = [words.map(Email), st.builds(Weather, small, small, small)]
examples = st.one_of(
    st.lists(st.tuples(kind, st.sampled_from("xyz")), min_size=1, max_size=60) for kind in kinds
)


def saved(model):
    stream = io.StringIO()
    model.save(stream)
    return stream.getvalue()


def loaded(*entries):
    return ClassificationTree(io.StringIO("\n".join(map(str, entries))))


def course_emails(corpus, name):
    loader = DataLoader(corpus("course") / "data/emails" / name, 0, Email.toClassifiable)
    return loader.getData(), loader.getLabels()


def by_the_book(node, point, label):
    """The assignment's recursive insertion, on (point, label) and (split, left, right) tuples."""
    if node is None:
        return point, label
    if len(node) == 3:
        split, left, right = node
        if split.evaluate(point):
            return split, by_the_book(left, point, label), right
        return split, left, by_the_book(right, point, label)
    try:
        split = node[0].partition(point)
    except InseparableError:
        return node
    if node[1] == label:
        return node
    return (split, (point, label), node) if split.evaluate(point) else (split, node, (point, label))


def spelled(node):
    if len(node) == 2:
        return f"{node[1]}\n"
    return f"{node[0]}\n{spelled(node[1])}{spelled(node[2])}"


def walked(entries, point):
    """The label that visiting every split of a pre-order list gives."""
    children = {(parent, left): at for at, (_, parent, left) in enumerate(treefile.placed(entries))}
    at = 0
    while isinstance(entries[at], Split):
        at = children[at, entries[at].evaluate(point)]
    return entries[at]


class Height:
    """Someone else's Classifiable."""

    def __init__(self, value, split=None):
        self.value, self.split = value, split

    def get(self, feature):
        return self.value

    def getFeatures(self):
        return {"height"}

    def partition(self, other):
        return self.split or Split("height", Split.midpoint(self.value, other.value))


@pytest.mark.parametrize("name", ["train", "spec_example"])
def test_trained_trees_are_javas_byte_for_byte(corpus, shared, name):
    tree = ClassificationTree(*course_emails(corpus, f"{name}.csv"))
    expected = shared / "expected" / f"tree-from-{name.replace('_', '-')}.txt"
    assert saved(tree).encode() == expected.read_bytes()


@pytest.mark.parametrize(
    ("name", "overall", "ham", "spam"),
    [
        ("simple", 0.8637632607481853, 0.9961365099806826, 0.0),
        ("medium", 0.28996836032011913, 0.1991843743292552, 0.8823529411764706),
        ("large", 0.7035175879396985, 0.7132431852328825, 0.6400560224089635),
        (None, 0.6912339475153545, 0.6834084567503756, 0.742296918767507),
    ],
)
def test_accuracies_are_javas_digit_for_digit(corpus, shared, name, overall, ham, spam):
    path = (
        corpus("course") / f"trees/{name}.txt" if name else shared / "expected/tree-from-train.txt"
    )
    with path.open(encoding="utf-8") as file:
        tree = ClassificationTree(file)
    accuracy = tree.calculateAccuracy(*course_emails(corpus, "test.csv"))
    assert list(accuracy.items()) == [("Overall", overall), ("ham", ham), ("spam", spam)]
    assert saved(tree) == path.read_text(encoding="utf-8")


def test_the_assignments_weather_is_sunny():
    tree = loaded(
        Split("windSpeed", 12.648), Split("temperature", 65.921), "Cloudy", "Sunny", "Windy"
    )
    day = Weather(windSpeed=10.214, temperature=72.210, humidity=0.41234)
    assert tree.classify(day) == "Sunny"
    assert tree.explain(day) == [
        Step(Split("windSpeed", 12.648), 10.214),
        Step(Split("temperature", 65.921), 72.21),
    ]


def test_the_assignments_mail_is_ham():
    splits = [("here", 0.1), ("dolphin", 0.0375), ("you", 0.05814)]
    tree = loaded(*(Split(f"wordPercent~{w}", t) for w, t in splits), "Spam", "Ham", "Spam", "Spam")
    mail = Email("hello, i am here at your office but the door is locked. are you there?")
    assert tree.classify(mail) == "Ham"


def test_the_assignments_training_makes_one_split():
    rest = " ".join(f"w{n}" for n in range(10)) + " office you"
    data = [Email(f"here here here {rest}"), Email(f"a b c {rest}"), Email(f"a b c {rest}")]
    tree = ClassificationTree(data, ["Ham", "Spam", "Spam"])
    assert saved(tree) == "Feature: wordPercent~here\nThreshold: 0.1\nSpam\nHam\n"


@given(examples)
def test_training_gives_the_tree_of_the_assignments_recursion(pairs):
    root = None
    for point, label in pairs:
        root = by_the_book(root, point, label)
    tree = ClassificationTree(*map(list, zip(*pairs, strict=True)))
    assert saved(tree) == spelled(root)
    assert saved(ClassificationTree.load(io.StringIO(spelled(root)))) == spelled(root)


@given(st.data(), st.sampled_from([0, 1]))
def test_any_loaded_tree_answers_as_a_walk_through_every_split(data, kind):
    features = [["wordPercent~a", "wordPercent~b", "wordPercent~f~g"], ["humidity", "windSpeed"]]
    thresholds = st.sampled_from([-1, 0, 0.2, 0.25, 0.5, 1, 3, math.inf])
    splits = st.builds(Split, st.sampled_from(features[kind]), thresholds)
    trees = st.recursive(
        st.integers(0, 99).map(lambda n: [f"leaf{n}"]),
        lambda below: st.builds(lambda s, a, b: [s, *a, *b], splits, below, below),
    )
    entries = data.draw(trees)
    for point in data.draw(st.lists(kinds[kind], min_size=8, max_size=8)):
        assert loaded(*entries).classify(point) == walked(entries, point)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_tree_50000_levels_deep_trains_classifies_saves_and_loads(direction):
    data = [Row({"x": direction * n}) for n in range(DEEP + 1)]
    labels = ["even", "odd"] * (DEEP // 2) + ["even"]
    tree = ClassificationTree(data, labels)
    assert len(tree.explain(data[-1])) == DEEP
    again = ClassificationTree(io.StringIO(saved(tree)))
    assert again.classify_many(data[::7]) == labels[::7]
    assert pickle.loads(pickle.dumps(again)).classify(data[-2]) == "odd"


def test_a_mail_tree_50000_levels_deep_trains():
    data = [Email(""), *(Email(f"w{n}") for n in range(DEEP))]
    tree = ClassificationTree(data, ["ham"] + ["spam"] * DEEP)
    assert len(tree.explain(Email("other"))) == DEEP
    assert tree.classify_many([Email("other"), data[-1]]) == ["ham", "spam"]


def test_identical_mails_with_different_labels_keep_the_first():
    data = [Email("a b"), Email("b a"), Email("a a b b")]
    assert saved(ClassificationTree(data, ["ham", "spam", "spam"])) == "ham\n"


def test_any_class_with_the_three_methods_trains_a_tree():
    tree = ClassificationTree([Height(1), Height(3), Height(0)], ["short", "tall", "tiny"])
    answers = tree.classify_many([Height(0.2), Height(1.9), Height(2), Height(math.nan)])
    assert answers == ["tiny", "short", "tall", "tall"]


def test_a_split_that_does_not_part_leaves_the_leaf():
    useless = Split("height", 100)
    assert saved(ClassificationTree([Height(1, useless), Height(2, useless)], ["a", "b"])) == "a\n"


def test_a_column_may_have_a_tilde_in_its_name():
    tree = ClassificationTree([Row({"a~b": 1}), Row({"a~b": 2})], ["low", "high"])
    assert copy.deepcopy(tree).classify(Row({"a~b": 5})) == "high"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("sample:trees/simple.txt",), "an open tree file"),
        ((None, ["ham"]), "not None"),
        ((io.TextIOWrapper(io.BytesIO(b"\xa3"), "utf-8"),), "UTF-8"),
        ((["text"], ["ham"]), "not Classifiable"),
        (([Email("a")], [1]), "must be a string"),
        (([Email("a"), Weather(1, 2, 3)], ["x", "y"]), "cannot part"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(IllegalArgumentException, match=message):
        ClassificationTree(*arguments)


def test_a_tree_needs_every_feature_even_off_the_inputs_path():
    tree = loaded(Split("x", 1), "low", Split("y", 1), "a", "b")
    for point in Row({"x": 0}), Email("x"), None:
        assert not tree.canClassify(point)
        with pytest.raises(IllegalArgumentException, match="asks about x, y"):
            tree.classify(point)


@pytest.mark.parametrize(
    ("data", "labels"),
    [([], []), ([Email("a")], []), ([Email("a")], ["Overall"]), ([Weather(1, 2, 3)], ["ham"])],
)
def test_accuracy_refuses_what_it_cannot_measure(data, labels):
    with pytest.raises(IllegalArgumentException):
        registry.load("sample:trees/simple.txt").calculateAccuracy(data, labels)


def test_the_tree_has_nothing_public_of_its_own():
    public = {name for name in dir(registry.load("sample:trees/simple.txt")) if name[0] != "_"}
    assert public <= set(dir(Classifier))


@pytest.mark.parametrize(("name", "index", "kind"), [("emails", 0, Email), ("weather", 1, Weather)])
def test_the_shipped_trees_are_those_of_the_shipped_data(name, index, kind):
    loader = DataLoader(f"sample:data/{name}/train.csv", index, kind.toClassifiable)
    tree = ClassificationTree(loader.getData(), loader.getLabels())
    assert saved(tree) == files.find(f"sample:trees/{name}.txt").read_text(encoding="utf-8")
