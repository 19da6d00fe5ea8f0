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
