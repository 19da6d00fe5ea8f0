"""Innocent text before, after or around a spam."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, readers
from classifier.readers import message
from models import NgramClassifier
from models.ngram import skimming
from models.ngram.padding import Guard, Reading

SPAM = (
    "URGENT! You have won a £900 prize GUARANTEED. Call 09061701461 now to claim it. Txt STOP to "
    "87121 for FREE ringtones & cash awards! Valid 12hrs only, T&Cs apply, 150p/min. www.win.co.uk "
)
PLACES = {"before": "{0}\n{1}", "after": "{1}\n{0}", "around": "{0}\n{1}\n{0}"}


@pytest.fixture(scope="module")
def mailbox(corpus):
    """A model of some real mail, and the hams and the spams that it has not seen."""
    mails = {}
    for label in ("ham", "spam"):
        paths = sorted((corpus("tasks") / "spamassassin/train" / label).iterdir())
        mails[label] = [message.parse(p.read_bytes()) for p in random.Random(0).sample(paths, 500)]
    trained = NgramClassifier(
        mails["ham"][:400] + mails["spam"][:400], ["ham"] * 400 + ["spam"] * 400
    )
    return trained, mails["ham"][400:], mails["spam"][400:]


def padded(mail, padding, place):
    sender, subject, body = f"{mail.content}\n".split("\n", 2)
    return Email(f"{sender}\n{subject}\n{PLACES[place].format(padding, body)}", mail.headers)


def odds(model, email):
    scores = model.scores(email)
    return scores["spam"] - scores["ham"]


@pytest.mark.parametrize("place", PLACES)
def test_the_recipients_own_mail_hides_no_spam_and_flags_no_ham(mailbox, place):
    model, hams, spams = mailbox
    own = " ".join(each.content for each in hams if odds(model, each) < -8)[:9000]
    assert model.classify_many([padded(x, own, place) for x in spams]).count("spam") >= 90
    assert model.classify_many([padded(x, own, place) for x in hams]).count("ham") >= 97


@pytest.mark.parametrize(
    "filler",
    ["", " " * 9000, "\u200b" * 9000, "s.p.a.c.e.d " * 900, "ﬁne " * 900],
    ids=lambda text: ascii(text[:8]),
)
def test_the_deciding_stretch_is_where_the_spam_stands(model, padding, filler):
    text = f"{padding * 2} {filler} {SPAM * 2}{padding}"
    span = model.deciding_stretch(Email(text))
    assert model.classify(Email(text)) == "spam"
    assert "09061701461" in text[span]
    assert len(" ".join(text[span].replace("\u200b", "").split())) < 3 * len(SPAM)


def reading(*texts):
    """A reading of texts, given each one's log odds of spam by opening."""
    odds = np.array(texts, float)
    return Reading(np.stack([-odds, odds], axis=-1), [])


def test_a_ham_with_a_spammy_first_line_is_spared_and_long_openings_still_count():
    ham, padded_spam = [4, 1, -2, -5, -5, -5, -5, -5], [0, 1, 2, 3, 3.5, 1, -3, -5]
    guard = Guard(spam=1).fitted(reading(ham), np.array([0]))
    assert guard.decide(reading(ham, padded_spam)).scores.argmax(axis=1).tolist() == [0, 1]


def test_a_text_is_read_up_to_the_limit(model, padding):
    innocent = padding * (skimming.LIMIT // len(padding) + 1)
    assert model.classify(Email(f"{innocent[: skimming.LIMIT - 5000]} {SPAM * 2}")) == "spam"
    assert model.classify(Email(f"{innocent} {SPAM * 2}")) == "ham"


def test_a_word_said_over_and_over_does_not_draw_the_search_away(model, padding):
    assert (
        model.classify(Email(f"{padding * 2}{'£ ' * 2000}{padding}{SPAM * 2}{padding}")) == "spam"
    )


def test_endless_words_do_not_push_a_spam_out_of_its_stretch(model, padding):
    wall = f" {'z' * 5000} " * 20
    assert model.classify(Email(f"{padding * 2}{wall}{SPAM * 2}{wall}")) == "spam"


def test_no_stretch_decides_a_short_text_and_the_start_decides_a_long_ham(model, padding):
    assert model.deciding_stretch(Email("see you at lunch")) is None
    assert model.deciding_stretch(Email("see you at lunch " * 900)) == slice(0, 4000)


def test_an_unshown_alternative_does_not_dilute_what_a_mail_shows(mailbox):
    model, hams, _ = mailbox
    shown = "Content-Type: text/html\n\n<p>Click here for FREE money, guaranteed!"
    decoy = f"Content-Type: text/plain\n\n{' '.join(each.content for each in hams[:5])}"
    head = "From: a@deals.example\nSubject: Hi\nContent-Type: multipart/alternative; boundary=b\n"
    plain, tricked = (
        message.parse((head + "".join(f"\n--b\n{part}" for part in parts)).encode())
        for parts in ([shown], [decoy, shown])
    )
    assert odds(model, tricked) > odds(model, plain) - 0.5 > 0


def test_a_correction_holds_for_a_ham_that_quotes_a_spam(model, reloaded, padding):
    learner, quoting = reloaded(model), Email(f"{padding * 3} {SPAM * 2} {padding}")
    assert odds(learner, quoting) > 0
    learner.learn([quoting], ["ham"])
    assert odds(learner, quoting) < -4


def test_padding_fails_among_three_labels_too(corpus, sms, padding):
    comments, _ = readers.load(corpus("tasks") / "youtube/train.csv")
    model = NgramClassifier(sms[0][:900] + comments[:200], sms[1][:900] + ["comment"] * 200)
    assert model.classify(Email(padding * 3)) == "ham"
    assert model.classify(Email(f"{padding * 3} {SPAM * 2}")) == "spam"


pieces = st.lists(
    st.sampled_from(["ok see you ", SPAM[:70], "a b c ", "\n", "\f", "é\u200b", "中"])
)


@given(st.lists(st.builds(Email, pieces.map("".join), st.sampled_from(["", "To: me"])), max_size=4))
def test_a_mails_scores_do_not_depend_on_its_neighbours(model, emails):
    assert model.scores_many(emails) == [model.scores(each) for each in emails]
