import pytest

from classifier.mail import Verdict, stamp
from classifier.mail.store.stored_mail import to_stored
from tests.mail.letters import letter, wrapped

RAW = letter("spam", 1, "From here\n>From there\n")


@pytest.mark.parametrize(
    "copy",
    [
        RAW.replace(b"\n", b"\r\n"),
        RAW + b"\n",
        RAW.replace(b"\nFrom here", b"\n>From here").replace(b">From there", b">>From there"),
        b"From a@x.example Mon Jan  1 00:00:00 2024\nReceived: by x\nStatus: RO\n" + RAW,
        stamp(RAW, Verdict.of_learned("spam")),
        RAW.replace(b"Subject:", b"Subject: ***SPAM***\n"),
        wrapped(RAW),
    ],
    ids=["sieve", "procmail", "mbox", "delivered", "filter", "tagged", "wrapped"],
)
def test_a_mail_stays_the_same_on_its_way(copy):
    assert to_stored(copy).identity == to_stored(RAW).identity


@pytest.mark.parametrize("part", [b"Message-ID: <", b"From: ", b"Date: ", b"Subject: ", b"there"])
def test_a_reused_message_id_does_not_make_two_mails_one(part):
    assert to_stored(RAW.replace(part, part + b"x")).identity != to_stored(RAW).identity


def test_mails_without_headers_differ_by_their_text():
    assert to_stored(b"one text").identity != to_stored(b"another text").identity
