import math
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, IllegalArgumentException, Row, readers
from classifier.incremental import IncrementalClassifier
from models import NaiveBayes, NgramClassifier

SPAM = "URGENT! You have won a £900 prize. Call 09061701461 now to claim it. T&Cs apply, 150p/min"
HAM = "ok see you at home later then, i'll bring dinner"


def errors(model, data, labels):
    return sum(a != b for a, b in zip(model.classify_many(data), labels, strict=True))


def odds(model, text):
    scores = model.scores(Email(text))
    return scores["spam"] - scores["ham"]


@pytest.mark.parametrize(("task", "best_peer"), [("course", 187), ("sms", 52), ("youtube", 38)])
def test_it_makes_far_fewer_errors_than_the_best_peer(corpus, task, best_peer):
    model = NgramClassifier(*readers.load(corpus("tasks") / task / "train.csv"))
    assert errors(model, *readers.load(corpus("tasks") / task / "test.csv")) <= 0.8 * best_peer


def test_its_doubts_foretell_its_number_of_errors(corpus, model):
    data, labels = readers.load(corpus("tasks") / "sms/test.csv")
    foretold = sum(math.exp(min(scores.values())) for scores in model.scores_many(data))
    assert 0.5 < foretold / errors(model, data, labels) < 2


def test_held_out_scores_foretell_the_error_rate_and_not_the_training_fit(sms, model):
    held_out = [max(scores, key=scores.get) for scores in model.held_out_scores()]
    wrong = sum(a != b for a, b in zip(held_out, sms[1][:1200], strict=True))
    assert errors(model, sms[0][:1200], sms[1][:1200]) < 3 < wrong < 36


def test_random_labels_leave_it_unsure(sms):
    labels = random.Random(0).choices("ab", k=600)
    model = NgramClassifier(sms[0][:600], labels)
    sureness = [math.exp(max(scores.values())) for scores in model.scores_many(sms[0][600:900])]
    assert sum(sureness) / len(sureness) < 0.6


@pytest.mark.parametrize(
    ("examples", "text"),
    [
        ({"spam": "win cash now", "ham": "see you at lunch"}, "cash to win"),
        ({"spam": "免费代开发票优惠", "ham": "明天一起吃午饭吧"}, "本公司代开发票"),
        ({"spam": "Выиграйте миллион рублей", "ham": "Увидимся завтра дома"}, "выиграй миллионы"),
        ({"spam": "win cash", "work": "the budget meeting", "home": "feed the cat"}, "cash wins"),
    ],
)
def test_one_example_of_each_label_is_enough_in_any_script(examples, text):
    model = NgramClassifier([Email(each) for each in examples.values()], list(examples))
    assert model.classify(Email(text)) == "spam"
    assert model.classify_many([Email(each) for each in examples.values()]) == list(examples)


def test_a_label_with_one_example_in_a_hundred_is_still_found(sms):
    ham, spam = ([x for x, y in zip(*sms, strict=True) if y == each] for each in ("ham", "spam"))
    model = NgramClassifier(ham[:1000] + spam[:10], ["ham"] * 1000 + ["spam"] * 10)
    assert model.classify_many(spam[10:]).count("spam") > 0.6 * len(spam[10:])
    assert model.classify_many(ham[1000:]).count("spam") <= 2


def test_three_labels_get_calibrated_probabilities(corpus, sms):
    comments, _ = readers.load(corpus("tasks") / "youtube/train.csv")
    data, labels = sms[0][:800] + comments[:400], sms[1][:800] + ["comment"] * 400
    model = NgramClassifier(data[::2], labels[::2])
    accuracy = 1 - errors(model, data[1::2], labels[1::2]) / 600
    sureness = sum(math.exp(max(each.values())) for each in model.scores_many(data[1::2])) / 600
    assert accuracy > 0.9
    assert sureness == pytest.approx(accuracy, abs=0.03)


@given(st.lists(st.tuples(st.text(max_size=20), st.sampled_from(["ham", "spam"])), max_size=3))
def test_any_texts_train_a_model_whose_probabilities_add_up_to_one(examples):
    texts, labels = zip(*examples, ("", "ham"), ("", "spam"), strict=True)
    model = NgramClassifier([Email(text) for text in texts], labels)
    for scores in [*model.scores_many([Email(texts[0]), Email("new")]), *model.held_out_scores()]:
        assert sum(map(math.exp, scores.values())) == pytest.approx(1)


def test_scores_are_the_same_alone_and_in_a_batch(sms, model):
    assert model.scores_many(sms[0])[::20] == [model.scores(each) for each in sms[0][::20]]
    assert model.scores_many([]) == []


def test_prepared_mail_gives_the_same_model_and_the_same_scores(sms, model, saved):
    data = [Email(each.content * 12, "To: me") for each in sms[0][:60]]
    mixed = pickle.loads(pickle.dumps(NgramClassifier.prepare(data[:40]))) + data[40:]
    assert saved(NgramClassifier(mixed, sms[1][:60])) == saved(NgramClassifier(data, sms[1][:60]))
    assert model.scores_many(mixed) == model.scores_many(data)


def test_numbers_are_refused(model):
    with pytest.raises(IllegalArgumentException, match="classifies text"):
        model.scores(Row({"size": 1}))


def test_innocent_words_after_a_spam_do_not_hide_it(sms, model, padding):
    examples = list(zip(*sms, strict=True))[1200:]
    padded = [Email(f"{each.content} {padding}") for each, label in examples if label == "spam"]
    assert model.classify(Email(padding)) == "ham"
    assert model.classify_many(padded).count("spam") > 0.75 * len(padded)


def test_a_loaded_model_learns_words_that_it_has_never_seen(sms, model, reloaded):
    learner = reloaded(model)
    assert isinstance(learner, IncrementalClassifier)
    assert learner.held_out_scores() == []
    assert odds(learner, "qwyzzle your blorft today") < 0
    learner.learn([Email("qwyzzle blorft today"), *sms[0][:100]], ["spam", *sms[1][:100]])
    assert odds(learner, "qwyzzle your blorft today") > 0
    unseen = sms[0][1200:], sms[1][1200:]
    assert errors(learner, *unseen) <= errors(model, *unseen) + 3


def test_a_correction_holds_for_a_ham_that_opens_like_a_spam(model, reloaded, padding):
    learner, forwarded = reloaded(model), f"{SPAM} {padding}"
    assert odds(learner, forwarded) > 0
    learner.learn([Email(forwarded)], ["ham"])
    assert odds(learner, forwarded) < -4


def test_learning_what_it_is_sure_of_changes_nothing(model, reloaded):
    learner = reloaded(model)
    learner.learn([Email(SPAM)], ["spam"])
    assert odds(learner, HAM) == pytest.approx(odds(model, HAM), abs=0.01)


def test_learning_a_new_label_is_refused(model):
    with pytest.raises(IllegalArgumentException, match="no label 'eggs'; use ham, spam"):
        model.learn([Email("x")], ["eggs"])


def test_other_classifiers_refuse_prepared_mail():
    prepared = NgramClassifier.prepare([Email("lunch"), Email("cash")])
    with pytest.raises(IllegalArgumentException, match="not Prepared"):
        NaiveBayes(prepared, ["ham", "spam"])
