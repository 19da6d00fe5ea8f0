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


@pytest.mark.parametrize(
    ("parameters", "subject", "released"),
    [
        (b"", b"=?iso-8859-9?q?=93a=94?=", "196a35dbb98a799d"),
        (b"", b"=?big5?q?=A3=E1?=", "85507492e4ba6033"),
        (b"", b"=?iso-2022-jp?b?GyRCLSEbKEI=?=", "0e77734681aef0b1"),
        (b"charset=utf-16", b"a\x00b\x00", "60f9d3b534aa8cf5"),
        (b"charset=utf-16", b"plain", "72f57af4fc73bb75"),
        (b"charset=utf-7", b"\xe9", "0f925d4ed1f4a36a"),
        (b"charset=koi8-r (a comment)", b"\xd3\xd0", "1ec9a4a44c761129"),
        (b"charset=koi8-r; charset=cp1251", b"\xd3\xd0", "9acef21665f1f800"),
        (b"charset*=''koi8%2Dr", b"\xd3\xd0", "9b2e6dfe4b703928"),
        (b"", b"long " * 1000, "d0f20dce9a159402"),
    ],
    ids=range(10),
)
def test_a_subject_that_now_reads_otherwise_keeps_its_first_identity(parameters, subject, released):
    raw = b"Content-Type: text/plain; %s\nSubject: %s\n\nx" % (parameters, subject)
    assert to_stored(raw).identity.hex().startswith(released)
