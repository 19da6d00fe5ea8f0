import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email
from models.ngram import views
from models.ngram.features import Features
from models.ngram.hashing import featurise

texts = st.text(st.characters(), max_size=80) | st.text("ab1 .\n\u200bж中", max_size=80)


def rows(*emails):
    return Features.join(list(featurise(emails))).split()


def buckets(text, view=None, headers=""):
    (row,) = rows(Email(text, headers))
    parts = np.split(np.sort(row.buckets), row.counts[0].sum(axis=0).cumsum())
    return set((row.buckets if view is None else parts[views.VIEWS.index(view)]).tolist())


@pytest.mark.parametrize(
    "disguised",
    [
        "Buy vіаgrа nоw",
        "Βuy viαgrα nοw",
        "Ｂｕｙ　ｖｉａｇｒａ　ｎｏｗ",
        "𝐁𝐮𝐲 𝓿𝓲𝓪𝓰𝓻𝓪 now",
        "Buy vi\u200ba\xadg\u2060ra n\ufeffow",
        "Búy vïàgra\u0336 now",
        "Buy v.i.a.g.r.a now",
        "Buy v-i*a_g.r-a now",
        "Buy v i a g r a now",
        "B.u.y v.i.a.g.r.a n.o.w",
        "\u200c" * 9000 + "Buy viagra now",
    ],
    ids=lambda text: ascii(text)[:30],
)
def test_a_disguised_text_has_the_features_of_the_plain_one(disguised):
    assert buckets(disguised) == buckets("Buy viagra now")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("to be or not to be", 4),
        ("To, to! TO", 3),
        ("from form", 2),
        ("version 1.2.3", 5),
        ("am I a fool", 4),
        ("кот кит ток", 3),
        ("免费发票", 4),
        ("किताब कातिब", 2),
        ("", 0),
    ],
)
def test_words_and_marks_count_once_each_in_any_script(text, words):
    assert len(buckets(text, views.WORDS)) == words


def test_case_changes_the_shape_and_nothing_else():
    for view in views.VIEWS:
        same = buckets("call now", view) == buckets("CALL NOW", view)
        assert same == (view is not views.SHAPES)


def test_headers_give_their_words_without_punctuation():
    assert len(buckets("", views.HEADERS, "From: <ann@example.org>")) == 4
    assert len(buckets("", views.HEADER_PAIRS, "From: <ann@example.org>")) == 3


def test_only_the_first_4000_characters_are_scored_in_one_piece():
    filler = "word " * 790
    assert buckets(filler + "near") != buckets(filler + "else")
    assert buckets(filler + "word " * 10 + "far") == buckets(filler + "word " * 10 + "off")


@given(st.lists(st.builds(Email, texts, texts), min_size=1, max_size=5))
def test_a_mails_features_do_not_depend_on_its_neighbours(emails):
    for email, together in zip(emails, rows(*emails), strict=True):
        (alone,) = rows(email)
        assert together.buckets.tolist() == alone.buckets.tolist()
        assert together.counts.tolist() == alone.counts.tolist()


def test_thousands_of_empty_texts_stay_apart():
    assert len({row.buckets.tobytes() for row in rows(*[Email("")] * 3000)}) == 1
