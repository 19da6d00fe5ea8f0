import hashlib
import random

from hypothesis import given
from hypothesis import strategies as st

from classifier import Email
from classifier.mail.lookalikes import Lookalikes, sketch


def prose(seed, words=100):
    draw = random.Random(seed)
    return " ".join("".join(draw.choices("etaoinshrdlucmfw", k=5)) for _ in range(words))


def mail(sender, *texts):
    return Email("\n".join([sender, *texts]))


def knowing(*corrections):
    return Lookalikes((label, sketch(email)) for label, email in corrections)


def test_a_reworded_copy_from_another_sender_is_alike_and_other_mail_is_not():
    known = knowing(("spam", mail("a@x.example", "Invoice 1041", prose(1))))
    copy = mail("b@y.example", "INVOICE 77 ", prose(1, 90).upper(), prose(2, 10))
    assert known.label_of(copy) == "spam"
    assert known.label_of(mail("a@x.example", "Invoice 1041", prose(3))) is None


def test_a_shared_frame_is_enough_only_from_the_same_sender():
    frame = prose("frame", 50)
    known = knowing(("spam", mail("News <news@x.example>", frame, prose(1, 60))))
    assert known.label_of(mail("The News <NEWS@x.example>", frame, prose(2, 60))) == "spam"
    assert known.label_of(mail("friend@x.example", frame, prose(2, 60))) is None
    assert known.label_of(mail('"news@x.example" <a@y.example>', frame, prose(2, 60))) is None


def test_the_closest_correction_wins_and_of_equals_the_newest():
    near, far = mail("", prose(1)), mail("", prose(1, 80), prose(2, 20))
    assert knowing(("spam", far), ("ham", near)).label_of(near) == "ham"
    assert knowing(("spam", near), ("ham", near)).label_of(near) == "spam"


def test_mails_without_text_are_like_nothing():
    empty = mail("a@x.example", "")
    assert knowing(("spam", empty)).label_of(empty) is None
    assert knowing().label_of(mail("", prose(1))) is None


def test_sketches_stay_as_stores_hold_them():
    digest = hashlib.sha256(sketch(mail("a@x.example", "Lunch at 12? " * 3, "Or tomorrow.")))
    assert digest.hexdigest()[:16] == "98d00289ef4e3602"


@given(st.text(st.characters(), max_size=60))
def test_any_mail_with_some_text_is_like_itself(text):
    email = mail("a@x.example", text, "some more words")
    assert len(sketch(email)) == 260
    assert knowing(("ham", email)).label_of(email) == "ham"
