import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email
from classifier.core.evidence import Origin
from models import NgramClassifier


def toward_spam(evidence):
    return {each.text: each.weight * (1 if each.label == "spam" else -1) for each in evidence}


def test_evidence_is_the_users_own_words_disguises_and_all(model):
    found = toward_spam(model.explain(Email("sorry, c.l.a.i.m your ｐｒｉｚｅ or f r e e later")))
    assert min(found["c.l.a.i.m"], found["ｐｒｉｚｅ"], found["f r e e"]) > 0
    assert max(found["sorry,"], found["later"]) < 0


def test_the_weights_account_for_the_gap_between_two_texts(model):
    spam, ham = (
        Email("Txt WIN to 87121 to claim a prize"),
        Email("ok i'll see you at home later on"),
    )
    gap = sum(toward_spam(model.explain(spam)).values())
    gap -= sum(toward_spam(model.explain(ham)).values())
    odds = [each["spam"] - each["ham"] for each in model.scores_many([spam, ham])]
    assert gap == pytest.approx(odds[0] - odds[1], rel=0.1)


@given(st.text(max_size=60), st.text(max_size=20))
def test_any_evidence_stands_in_the_mail(model, content, headers):
    for each in model.explain(Email(content, headers)):
        assert each.text in {Origin.CONTENT: content, Origin.HEADERS: headers}.get(
            each.origin, each.text
        )


def test_text_behind_a_wall_of_invisible_characters_is_explained(model):
    assert toward_spam(model.explain(Email("\u200b" * 6000 + " claim your prize")))["prize"] > 0


def test_a_padded_spam_is_explained_by_its_opening(model, padding):
    spam = "URGENT! You have won a £900 prize. Call 09061701461 now to claim it. 150p/min. "
    evidence = model.explain(Email(spam + padding[:3000] + " farewell"))
    assert evidence[0].label == "spam"
    assert len(evidence) < 40


def test_headers_and_unspaced_scripts_are_explained():
    spam, ham = Email("免费代开发票", "X-Mailer: blaster"), Email("明天一起吃饭", "X-Mailer: mutt")
    model = NgramClassifier([spam, ham], ["spam", "ham"])
    found = toward_spam(model.explain(Email("明天一起代开发票", "X-Mailer: blaster")))
    assert found["明天一起"] < 0 < min(found["代开发票"], found["blaster"])


def test_the_most_telling_words_are_the_well_known_ones(model):
    spammy = [each.text for each in model.most_telling() if each.label == "spam"]
    assert len({"txt", "claim", "call", "free", "mobile", "prize", "www"} & set(spammy[:25])) >= 4


def test_a_word_from_fewer_than_three_different_texts_is_not_kept(saved):
    texts = ["password swordfish"] * 3 + ["password reset", "password hint", "win cash"]
    model = NgramClassifier([Email(text) for text in texts], ["ham"] * 5 + ["spam"])
    assert [each.text for each in model.most_telling()] == ["password"]
    assert "swordfish" not in saved(model)


@pytest.mark.parametrize(
    "shape", ["{spam}", "{ham}", "{spam} {ham}", "{ham}{ham}{ham} {spam} {spam}", ""]
)
@pytest.mark.parametrize("headers", ["", "From: ann@example.org"])
def test_the_weights_add_up_to_the_log_odds(model, padding, shape, headers):
    spam = "URGENT! You have won a £900 prize. Call 09061701461 now to claim it. T&Cs, 150p/min."
    email = Email(shape.format(spam=spam, ham=padding), headers)
    scores, evidence = model.scores(email), model.explain(email)
    total = sum(each.weight * (1 if each.label == "spam" else -1) for each in evidence)
    assert total == pytest.approx(scores["spam"] - scores["ham"], abs=1e-9)
    assert [each.origin for each in evidence].count(Origin.PRIOR) == 1


def test_among_three_labels_the_weights_add_up_to_the_lead_over_the_runner_up():
    texts = {"home": "feed the cat", "spam": "win cash", "work": "the budget meeting"}
    model = NgramClassifier([Email(text) for text in texts.values()], list(texts))
    email = Email("the budget for the cat")
    _, second, first = sorted(model.scores(email).values())
    winner = model.classify(email)
    total = sum(each.weight * (1 if each.label == winner else -1) for each in model.explain(email))
    assert total == pytest.approx(first - second)


def test_one_word_in_the_content_and_in_the_headers_is_two_pieces_of_evidence():
    spam, ham = Email("cash", "X-Mailer: mutt"), Email("mutt", "X-Mailer: pine")
    model = NgramClassifier([spam, ham], ["spam", "ham"])
    evidence = model.explain(Email("mutt", "X-Mailer: mutt"))
    found = {each.origin: each.label for each in evidence if each.text == "mutt"}
    assert found == {Origin.CONTENT: "ham", Origin.HEADERS: "spam"}
