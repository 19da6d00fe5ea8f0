import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email
from classifier.core.evidence import Evidence, Origin
from classifier.lab import typed
from classifier.lab.app import create_app
from classifier.lab.reading import MAX_WORDS, Reading
from classifier.text import TextClassifier

HEAD = "From: a@example.com\nSubject: Hi\n"
WORDS = ["mortgage", "blog", "FREE", "I", "lunch", "call", "zzyzzx", HEAD, "\n"]


class Skimmer(TextClassifier):
    """Reads only the second word and the headers."""

    def save(self, stream): ...

    def scores(self, input):
        return {"ham": 0.0, "spam": math.log(12)}

    def explain(self, input):
        return [Evidence("X-Mailer", "spam", math.log(3), Origin.HEADERS)]

    def deciding_stretch(self, input):
        start = input.content.index("counted")
        return slice(start, start + len("counted"))


@pytest.mark.parametrize("name", ["bayes", "ngram", "ratio"])
@given(words=st.lists(st.sampled_from(WORDS)))
def test_the_reasons_multiply_to_the_score_which_gives_the_verdict(app, name, words):
    model = app.extensions["lab"].classifiers[name].model
    reading = Reading.of(model, " ".join([*words, "mortgage"]))
    score = reading.score
    assert sum(factor.log for factor in reading.factors) == pytest.approx(score.log, abs=1e-3)
    assert reading.label == ("spam" if score.log > score.threshold else "ham")


def test_words_past_the_tables_end_share_one_row(app):
    ratio = app.extensions["lab"].ratio
    reading = Reading.of(ratio, " ".join(list(ratio.holding["spam"])[: MAX_WORDS + 50]))
    assert len(reading.factors) == MAX_WORDS + 1
    assert reading.factors[-1].text == "the lighter words, 50 in all"
    assert sum(factor.log for factor in reading.factors) == pytest.approx(reading.score.log)


def test_the_page_shows_only_what_counted_and_marks_header_evidence():
    form = {"text": f"{HEAD}X-Mailer: Blaster\n\nignored counted ignored"}
    result = create_app(Skimmer()).test_client().post("/text", data=form).text.split("</form>")[1]
    assert '<p class="mail">counted</p>' in result
    assert "ignored" not in result
    assert 'X-Mailer <span class="tag">header</span>' in result
    assert "X-Mailer: Blaster" in result
    assert '<td class="score">4</td>' in result.split("everything else")[1]


def test_ngram_shows_of_a_long_text_the_stretch_that_its_reasons_come_from(app):
    lab = app.extensions["lab"]
    text = "\n".join(lab.samples.values()) + " Claim your FREE cash prize now, click here!" * 20
    reading = Reading.of(lab.classifiers["ngram"].model, text)
    words = [factor.text for factor in reading.factors if factor.origin is Origin.CONTENT]
    assert words
    assert len(reading.counted) < len(text)
    assert [word for word in words if word not in reading.counted] == []


def test_both_apostrophes_score_the_same(app):
    ratio = app.extensions["lab"].ratio
    assert Reading.of(ratio, "I’ve").score == Reading.of(ratio, "I've").score


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "body",
    [
        "URGENT: claim your prize",
        "claim your prize",
        "Money-back: yes\nNote: today",
        "http://example.com/prize",
        "URGENT: claim your prize\n\nThanks",
    ],
)
def test_a_typed_mail_needs_no_blank_line(body, line_end):
    email = typed.as_email((HEAD + body).replace("\n", line_end))
    assert email.content == f"a@example.com\nHi\n{body}"


def test_the_last_field_of_a_real_mail_stays_a_field():
    email = typed.as_email(f"Message-ID: <1@example.com>\n{HEAD}Organization: Acme\n\nBody")
    assert email.content == "a@example.com\nHi\nBody"


def test_a_text_that_is_no_mail_is_left_as_it_is():
    text = "Subject: one line\nNote: and another"
    assert typed.as_email(text) == Email(text)
