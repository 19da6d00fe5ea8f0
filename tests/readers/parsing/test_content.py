"""No part of a mail can crowd out another, and what is attached or encoded is read."""

import base64
import binascii
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.mail.store.stored_mail import to_stored
from classifier.readers import message
from classifier.readers.parsing import allowances, content

PROSE = b"innocent words " * 260
BASE64 = b"Content-Transfer-Encoding: base64\n\n"
PILLS = base64.b64encode(b"buy cheap pills today")
PAGE = b"<html><p>buy <b>cheap</b> pills"
INVITATION = b"BEGIN:VCALENDAR\r\nUID:1\r\nSUMMARY;LANGUAGE=en:buy che\r\n ap pills\r\n"


def read(raw):
    return message.parse(raw).content


def mixed(*parts):
    joined = b"".join(b"--b\n%s\n" % part for part in parts)
    return b"Content-Type: multipart/mixed; boundary=b\n\n%s--b--\n" % joined


def attached(kind, name, data):
    head = b"Content-Type: %s\nContent-Disposition: attachment; filename=%s\n" % (kind, name)
    return head + BASE64 + base64.encodebytes(data)


@pytest.mark.parametrize(
    "raw",
    [
        b"From: Ann (%s) <a@x.example>\n\nbuy cheap pills" % PROSE,
        b'From: "Ann %s" <a@x.example>\n\nbuy cheap pills' % PROSE,
        b"From: a@x.example (%s)\n\nbuy cheap pills" % PROSE,
        b"From: a@x.example\nSubject: %s\n\nbuy cheap pills" % PROSE,
        b"From: a@x.example\n" + mixed(attached(b"a/b", PROSE, b""), b"\nbuy cheap pills"),
        b"From: a@x.example\n" + mixed(attached(b"a/b", b"a.txt", PROSE), b"\nbuy cheap pills"),
        b"From: a@x.example\n"
        + mixed(attached(b"a/b", b"a.eml", b"To: a\n\n" + PROSE), BASE64 + PILLS),
        b"From: a@x.example\n"
        + mixed(BASE64 + PILLS, b"Content-Type: text/x-unknown\n\n" + PROSE).replace(
            b"mixed", b"alternative"
        ),
        *(
            f"From: a@x.example\n\n.{blank * 300_000}buy cheap pills".encode()
            for blank in (" ", "\n", "\xa0", "\u200b", "\u2800 \u034f", "\0")
        ),
    ],
    ids=lambda raw: ascii(raw[:32]),
)
def test_padding_leaves_the_address_in_the_first_line_and_the_body_near_the_top(raw):
    assert "a@x.example" in read(raw).split("\n")[0]
    assert "buy cheap pills" in read(raw)[:400]


@pytest.mark.parametrize("field", [b"Subject: %s pills", b"From: %s pills <a@x.example>"])
def test_the_end_of_an_overlong_field_follows_the_body(field):
    lines = read(field % (PROSE * 2) + b"\n\nthe body").splitlines()
    assert lines[2] == "the body"
    assert lines[3].endswith("pills")


@pytest.mark.parametrize(
    "raw",
    [
        mixed(b"\n" + PROSE * 400, BASE64 + PILLS, b"\n." + PROSE * 400),
        mixed(b"\n" + PROSE * 400, attached(b"text/plain", b"a", b"buy cheap pills")),
        mixed(b"\n" + b"--bb\n" * 150_000, BASE64 + PILLS),
        b"Content-Type: text/html\n\n<!--%s-->%s" % (PROSE * 500, PAGE),
        b"X-Padding: x\n" * 30_000 + BASE64 + PILLS,
        mixed(b"X-Padding: x\n" * 30_000 + BASE64 + PILLS),
        mixed(BASE64 + PILLS).replace(b"mixed;", b"mixed; a=%s;" % (b"x" * 5000)),
        b"Content-Type: (%s) text/html\n\n%s" % (PROSE * 2, PAGE),
        b"Content-Type: image/png\nContent-Type: text/plain\n\nbuy cheap pills",
        b"Content-Transfer-Encoding: 7bit\n" + BASE64 + PILLS,
        mixed(b"Content-Type: message/rfc822\nSubject: a\nSubject: b\n\n" * 40, BASE64 + PILLS),
        b"Subject: hello\nSubject: buy cheap pills\n\n",
        b"Content-Transfer-Encoding: base64 (not quoted-printable)\n\n" + PILLS,
        BASE64 + b"! ".join(PILLS[n : n + 3] for n in range(0, len(PILLS), 3)),
        b"Content-Transfer-Encoding: quoted-printable\n\nbuy ch= \t\neap pi=\rlls\n",
        b"Content-Transfer-Encoding: x-uuencode\n\nbegin 644 a\n%s`\nend\n"
        % binascii.b2a_uu(b"buy cheap pills"),
        b"Content-Type: text/plain; format=flowed\n\n> buy \n> cheap \n> pills\n",
        mixed(BASE64 + PILLS).replace(b"boundary=b", b'(a;b=") boundary=b (c (d))'),
        mixed(BASE64 + PILLS).replace(b"--b", b'--a"b').replace(b"=b", b'="a\\"b"'),
        b"Content-Type: a/b; name*1*=%20pills; name*0*=utf-8'en'buy%20cheap\n\n",
    ],
    ids=range(20),
)
def test_no_trick_of_structure_or_encoding_hides_the_text(raw):
    assert "buy cheap pills" in read(raw)


@pytest.mark.parametrize(
    ("kind", "name", "data"),
    [
        (b"application/octet-stream", b"A.HTM", b"buy <b>cheap</b> pills"),
        (b"application/octet-stream", b"a", PAGE),
        (b"application/pdf", b"a.html", PAGE.decode().encode("utf-16")),
        (b"text/plain", b"a.html", PAGE),
        (b"application/xhtml+xml", b"a", PAGE),
        (b"application/octet-stream", b"a.svg", b"<svg><text>buy cheap</text><text>pills</text>"),
        (b"application/octet-stream", b"a", INVITATION),
        (b"text/calendar", b"a", b"X-ALT-DESC;FMTTYPE=text/html:" + PAGE),
        (b"text/calendar", b"a", b"buy cheap pills"),
        (b"application/octet-stream", b"a", b"Received: by x\r\n" + BASE64 + PILLS),
        (b"application/octet-stream", b"a.eml", mixed(attached(b"a/b", b"a.ics", INVITATION))),
    ],
)
def test_an_attachment_is_read_by_its_name_or_its_bytes_also_from_the_store(kind, name, data):
    raw = mixed(attached(b"image/png", b"a.png", b"\0" * 9000), attached(kind, name, data))
    assert "buy cheap pills" in read(raw)
    long = mixed(attached(kind, name, data + b"\n" * 9000 + b"last"))
    assert read(zlib.decompress(to_stored(long).packed)) == read(long)


def test_one_form_feed_parts_what_is_shown_from_what_takes_a_click():
    page = b"Content-Type: text/html\n\n<a href=link>shown</a><img alt=caption>"
    raw = mixed(b"\nde\fcoy", page).replace(b"mixed", b"alternative")
    assert read(raw) == "\n\nshown\nlink\fcaption\nde\ncoy"
    assert read(b"Subject: a\n\nb\fc") == "\na\nb\nc"


def test_a_binary_file_is_not_read_whatever_its_name():
    assert read(attached(b"a/b", b"scan(1).txt", b"PK\3\4\0\0secret")).split() == ["scan(1).txt"]


def test_a_huge_attached_text_does_not_push_the_body_out_of_the_store():
    raw = mixed(attached(b"text/csv", b"a.csv", PROSE * 800), b"\nbuy cheap pills")
    assert "buy cheap pills" in read(zlib.decompress(to_stored(raw).packed))


def test_flowed_text_keeps_its_quotes_and_its_signature():
    raw = b"Content-Type: text/plain; format=flowed\n\n> a \n> b \nc\n-- \nd\n"
    assert read(raw) == "\n\n> a b \nc\n-- \nd"


def test_a_flood_of_links_leaves_room_for_the_last_one():
    links = b"".join(b"<a href=http://a.example/%d/%s>" % (n, b"x" * 500) for n in range(500))
    text = read(b"Content-Type: text/html\n\n%s<a href=http://pills.example/>" % links)
    assert text.endswith("http://pills.example/")
    assert len(text) < 1.1 * content.MAX_LINKS


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [
        ("gb2312", "gbk", "系统通知"),
        ("gb2312", "utf-8", "系统通知"),
        ("big5", "cp950", "€碁"),
        ("big5-hkscs", "big5hkscs", "嘅"),
        ("iso-8859-9", "cp1254", "“Şş”"),
        ("tis-620", "cp874", "“ไทย”"),
        ("x-sjis", "cp932", "①迷惑"),
        ("euc-jp", "euc_jis_2004", "①迷惑"),
        ("iso-2022-jp", "iso2022_jp_ext", "ｾｰﾙ"),
        ("iso-2022-kr", "iso2022_kr", "무료"),
        ("cp936", "gbk", "發票"),
        ("windows_1251", "cp1251", "Ні"),
        ("iso-8859-2", "iso8859_2", "PÓŁ"),
        ("iso-8859-2", "utf-8", "café"),
        ("x-user-defined", "cp1252", "café"),
    ],
)
def test_a_subject_reads_as_its_writer_typed_it(charset, codec, text):
    word = b"=?%s?b?%s?=" % (charset.encode(), base64.b64encode(text.encode(codec)))
    assert read(b"Subject: %s\n\n" % word) == f"\n{text}"


def test_iso_2022_jp_survives_the_signs_of_windows_and_a_stray_byte():
    raw = b"Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$B-!LBOG\x1b(B \xff"
    assert "①迷惑" in read(raw)


@given(st.lists(st.integers(0, 100), max_size=8), st.integers(0, 400))
def test_fair_shares_fit_and_cut_nothing_below_an_equal_share(sizes, total):
    shares = allowances.fair_shares(sizes, total)
    assert min(total, sum(sizes)) - len(sizes) <= sum(shares) <= total
    for size, share in zip(sizes, shares, strict=True):
        assert min(size, total // len(sizes)) <= share <= size
