import base64
import email
import email.policy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.readers import message
from tests.mail.letters import letter, wrapped

MIXED = b"Content-Type: multipart/mixed; boundary=b\n\n"
BASE64 = b"Content-Transfer-Encoding: base64\n\n"
SECRET = base64.b64encode(b"the secret words are here")
PIECES = [
    *(MIXED, BASE64, SECRET, b"\n--b\n", b"\n--b--\n", b"\n", b"\r\n", b"\r", b" ", b"=", b"?="),
    *(b"Content-Type: text/html", b"Content-Type: message/rfc822", b"; charset=", b"utf-7"),
    *(b"utf-16", b"iso-2022-jp", b"\x1b$B", b"+2AA-", b"Subject: ", b"=?utf-8?b?", b"=?x?q?=f"),
    *(b"; name*0*=x''%ff", b"; x-spam-type=original", b"From ", b"<p style='", b"<style>", b"'>"),
]
mail_like = st.lists(st.sampled_from(PIECES) | st.binary(max_size=6), max_size=40).map(b"".join)


def text_in(charset, data):
    return b"Content-Type: text/plain; charset=%s\n\n%s" % (charset, data)


def test_the_content_is_sender_subject_attachments_text_and_links():
    raw = b"From: Ann <a@x.example>\nSubject: Hi\nTo: b@x.example\n" + MIXED
    raw += b"--b\nContent-Type: text/html\n\n<a href='http://x.example/a'>Look</a>\n"
    raw += b"--b\nContent-Type: application/zip; name=bill.zip\n" + BASE64 + SECRET + b"\n--b--\n"
    assert message.parse(raw).content == "Ann <a@x.example>\nHi\nbill.zip\nLook\nhttp://x.example/a"


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (text_in(b"no-such-charset", b"caf\xe9"), "café"),
        (text_in(b"us-ascii", "café".encode()), "café"),
        (text_in(b"iso-8859-1", "Привет".encode()), "Привет"),
        (text_in(b"utf-8", b"caf\xe9 cr\xe8me"), "café crème"),
        (text_in(b"utf-8", "Привет, мир".encode()[:-1]), "Привет, ми"),
        (text_in(b"utf-16", b"plain words"), "plain words"),
        (text_in(b"utf-16", "wide words".encode("utf-16")), "wide words"),
        (text_in(b'"KOI8-R"', "Привет".encode("koi8-r")), "Привет"),
        (text_in(b"gb2312", "發票".encode("gbk")), "發票"),
        (text_in(b"iso-2022-jp", "迷惑".encode("iso-2022-jp")), "迷惑"),
        (text_in(b"iso-2022-jp", "迷惑".encode()), "迷惑"),
        *((text_in(name, b"plain words \xe9"), "plain words") for name in (b"cp037", b"zlib")),
        *((text_in(name, b"plain words \xe9"), "plain words") for name in (b"idna", b"\0", b"")),
        (BASE64 + SECRET.rstrip(b"="), "the secret words are here"),
        (BASE64 + SECRET + b"=====", "the secret words are here"),
        (BASE64 + SECRET[:21], "the secret word"),
        (BASE64 + b"b25lIA==\ndHdv\n", "one two"),
        (BASE64 + SECRET[:24] + b"!*" + SECRET[24:], "the secret words are here"),
        (BASE64 + SECRET + b"\n-- \nThe list's footer\n", "are here\n-- \nThe list's footer"),
        (BASE64 + b"It was never encoded.\n", "It was never encoded."),
        (b"Content-Transfer-Encoding: Quoted-Printable\n\nvi=\nagra =ZZ =E9=", "viagra =ZZ é"),
        (b"Subject: =?utf-8?b?Y2Fmw6k?=\n\n", "café"),
        (b"Subject: =?utf-8?q?caf=C3?=\n =?utf-8?q?=A9_noir?= now\n\n", "café noir now"),
        (b"Subject: =?bogus?q?cheap_pills\n\n", "cheap pills"),
        (b"Subject: =?utf-8?x?cheap?= pills\n\n", "cheap?= pills"),
        (b"Subject: caf\xe9\nMessage-ID: <[@@\n\n", "café"),
        ("Subject: Привет\n".encode("cp1251") + text_in(b"windows-1251", b""), "Привет"),
        (b"Subject: x\nno blank line before the text\n", "no blank line before the text"),
        (b"Subject: x\r\rold line ends", "x\nold line ends"),
        (MIXED + b"no boundary anywhere", "no boundary anywhere"),
        (MIXED + b"only an end\n--b--\n", "only an end"),
        (MIXED + b"--b\n\none\n--b\n\nnever closed", "one\nnever closed"),
        (MIXED + b"--b\n\none\n--bb\ntwo\n--b--", "one\n--bb\ntwo"),
        (MIXED + BASE64 + SECRET + b"\n--b\n\ntwo\n--b--", "are here\ntwo"),
        (MIXED + b"--b\n\none\n--b--\n--b\n\nafter the end", "one\nafter the end"),
        (MIXED + b"--other\n" + BASE64 + SECRET + b"\n--other--", "the secret words"),
        (b"Content-Type: multipart/mixed\n\n--x\n" + BASE64 + SECRET, "the secret words"),
        (MIXED.replace(b"=b", b"=b; boundary=b") + b"--b\n\nhere\n--b--", "\nhere"),
        (
            b"Content-Type: message/rfc822\n\nSubject: inner\n" + BASE64 + SECRET,
            "inner\nthe secret",
        ),
        (b"Content-Type: message/rfc822\n" + BASE64 + base64.b64encode(b"To: a\r\n\r\nin"), "\nin"),
        (b"Content-Type: message/delivery-status\n\nAction: failed", "Action: failed"),
        (b"Content-Type: nonsense\n\nstill text", "still text"),
        (b"Content-Type: a/b; name*0*=utf-8''caf%C3; name*1*=%A9.exe\n\n", "café.exe"),
    ],
)
def test_broken_mail_still_shows_its_text(raw, expected):
    assert expected in message.parse(raw).content


def test_of_two_alternatives_the_one_that_is_shown_comes_first():
    raw = MIXED.replace(b"mixed", b"alternative") + b"--b\n\ninnocent\n"
    raw += b"--b\nContent-Type: text/html\n\n<p>shown\n--b--\n"
    assert message.parse(raw).content.split() == ["shown", "innocent"]


@pytest.mark.parametrize(
    "added",
    [
        *(b"X-Spam-Status: Yes,\n\tscore=9", b"x-spam-flag: YES", b"X-Bogosity: Spam"),
        *(b"X-Gmail-Labels: Spam", b"X-GM-THRID: 17", b"Status: RO", b"X-Status: A"),
        *(b"X-Mozilla-Status: 0001", b"X-Mozilla-Keys: junk", b"X-Keywords: Junk", b"X-UID: 7"),
        *(b"X-Rspamd-Score: 9", b"X-DSPAM-Result: Spam", b"X-MS-Exchange-Organization-SCL: 9"),
        *(b"X-Microsoft-Antispam: BCL:9", b"Content-Length: 9", b"Delivery-Date: 1 Jan 2020"),
        b"From spammer@x.example Mon Jan  1 00:00:00 2024",
    ],
)
def test_what_was_added_after_delivery_is_no_feature(added):
    raw = letter("ham", 1)
    assert message.parse(added + b"\n" + raw) == message.parse(raw)


@pytest.mark.parametrize(
    "tag",
    [b"***SPAM***", b"[SPAM]", b"{Spam?}", b"*****SPAM(7.1)*****", b"[Possible Spam]", b"SPAM:"],
)
def test_a_subject_tag_is_no_feature(tag):
    raw = letter("spam", 1)
    assert message.parse(raw.replace(b"Subject:", b"Subject: " + tag)) == message.parse(raw)


@pytest.mark.parametrize("subject", ["[Spambayes] news", "About spam: a talk", "(spam and eggs)"])
def test_a_subject_about_spam_is_no_tag(subject):
    assert subject in message.parse(f"Subject: {subject}\n\n".encode()).content


def test_dates_are_no_feature():
    def sent(date, stamp, seconds):
        return message.parse(
            f"Received: from a ([10.1.2.3]) by b with SMTP id q{stamp[2:]};\n\t{date}\n"
            f"Date: {date}\nX-OriginalArrivalTime: {date}\nMessage-ID: <{stamp}.x@a>\n"
            f"DKIM-Signature: d=a; t={seconds}; s=x\n\nHello".encode()
        )

    old = sent("Thu, 22 Aug 2002 07:36:16 -0400 (EDT)", "20020822073616", 1030016176)
    assert old == sent("1 Jan 2024 00:00:00 GMT", "20240101000000", 1704067200)
    assert "10.1.2.3" in old.headers


def test_spamassassins_report_is_unwrapped():
    assert message.parse(wrapped(letter("spam", 1))) == message.parse(letter("spam", 1))


def test_a_sender_cannot_hide_behind_a_wrapped_ham():
    assert "Buy now" in message.parse(wrapped(letter("ham", 1), b"Buy now")).content
    html = wrapped(letter("ham", 1)).replace(b"text/plain", b"text/html")
    assert "The report" in message.parse(html).content


def test_line_ends_make_no_difference():
    raw = letter("ham", 1, "second line\n")
    assert message.parse(raw.replace(b"\n", b"\r\n") + b"\r\n") == message.parse(raw)


def test_text_is_found_under_1000_levels_after_10000_parts_and_after_a_large_attachment():
    level = b"Content-Type: multipart/mixed; boundary=%d.\n\n--%d.\n"
    deep = b"".join(level % (n, n) for n in range(1000))
    wide = MIXED + b"--b\n\nx\n" * 10_000 + b"--b\n"
    long = MIXED + b"--b\nContent-Type: image/png\n\n" + b"A" * 3_000_000 + b"\n--b\n"
    for start in (deep, wide, long):
        assert "the secret words" in message.parse(start + BASE64 + SECRET).content


def test_past_the_limits_the_rest_is_plain_text_or_left_out():
    assert "end" in message.parse(b"Content-Type: message/rfc822\n\n" * 9000 + b"\nend").content
    long = message.parse(MIXED + (b"--b\n\n" + b"x" * 600_000 + b"\n") * 4).content
    assert 499_000 < len(long) < 501_000


def test_real_mail_shows_the_plain_text_that_the_standard_library_finds(corpus):
    compared = 0
    for path in sorted(corpus("samples").glob("mail/*/*.eml")):
        raw = path.read_bytes()
        assert message.recognises(raw[:8192]), path
        body = email.message_from_bytes(raw, policy=email.policy.default).get_body(("plain",))
        if body and body.get_content_charset() not in (None, "x-unknown"):
            words = set(filter(str.isascii, body.get_content().split()))
            assert words <= set(message.parse(raw).content.split()), path
            compared += 1
    assert compared > 30


@pytest.mark.parametrize(
    "head",
    [
        *(b"", b"From Russia with love\n\nDear Ann", b"Subject: x\n\nDear Ann", b"label,text\n"),
        *(b"spam,Subject: x\nham,From: a\n", b'{"from": "a",\n"to": "b"}', b"Note: a\nAlso: b\n"),
        b"To: Ann\nDate: Monday\nWe met.\nIt rained.\nWe left.\n",
    ],
)
def test_a_letter_or_a_table_is_no_mail(head):
    assert not message.recognises(head)


@given(st.lists(mail_like, min_size=10, max_size=10))
def test_no_bytes_make_it_raise_or_give_text_that_cannot_be_saved(mails):
    for raw in mails:
        message.recognises(raw)
        parsed = message.parse(raw)
        text = parsed.content + parsed.headers
        assert text.encode().decode() == text


def multipart(kind, *parts, head=b"From: a@example.org\nSubject: Offer\n"):
    joined = b"".join(b"--b\n%s\n" % part for part in parts)
    return b"%sContent-Type: multipart/%s; boundary=b\n\n%s--b--\n" % (head, kind, joined)


@pytest.mark.parametrize(
    ("kind", "inner"),
    [
        (b"application/octet-stream", b"From: a@example.org\nSubject: Offer\n\nx"),
        (b"message/rfc822", b"From: a@example.org\n\nx"),
        (b"message/rfc822", b"From: b@example.org\nSubject: Offer\n\nx"),
    ],
)
def test_an_imitation_of_spamassassins_report_hides_nothing(kind, inner):
    attached = b"Content-Type: %s; x-spam-type=original\n\n%s" % (kind, inner)
    assert "pills" in message.parse(multipart(b"mixed", b"\npills", attached)).content


def test_a_large_attached_text_crowds_out_neither_the_body_nor_a_name():
    attached = b"Content-Type: %s\nContent-Disposition: attachment; filename=%s\n\n%s"
    table = attached % (b"text/csv", b"a.csv", b"1,2\n" * 300_000)
    archive = attached % (b"application/zip", b"evil.zip", b"PK")
    lines = message.parse(multipart(b"mixed", table, b"\npills", archive)).content.splitlines()
    assert lines[2:6] == ["a.csv", "evil.zip", "pills", "1,2"]


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"Content-Type: text/plain; charset=utf-16\n\nbuy cheap pills\0now", "cheap pills"),
        (b"Content-Type: text/html\n\n<meta charset=koi8-r>\xd3\xd0\xc1\xcd", "спам"),
        (multipart(b"digest", b"\nContent-Transfer-Encoding: base64\n\ncGlsbHM="), "pills"),
    ],
)
def test_text_is_found_under_a_false_or_inner_declaration(raw, text):
    assert text in message.parse(raw).content


@pytest.mark.parametrize(
    "tag", ["[!! SPAM]", "[SPAM:####]", "***Potential Spam***", "SPAM-LOW:", "[***SPAM***]"]
)
def test_other_filters_marks_and_odd_dates_leave_no_trace(tag):
    raw = (
        f"X-VR-STATUS: SPAM\nX-UCE-Status: YES\nX-Classification: spam\nSubject: {tag} Hi\n"
        "X-Mailbox-Line: From a@b Mon Jan  1 00:00:00 2024\n"
        "Received: by a; 1 JAN 2024 00:00:00 +0000\nReceived: by b, 1 Jan 2024 00:00:00 +0000\n\n"
    )
    assert message.parse(raw.encode()).headers == "Received: by a\nReceived: by b\nSubject: Hi"


def test_spaces_on_the_blank_line_still_end_the_header():
    clean = b"From: a@example.org\nSubject: Hi\n\nSome text\n\nand more\n"
    assert message.parse(clean.replace(b"Hi\n\n", b"Hi\n \n")) == message.parse(clean)


def test_any_number_of_padded_blank_lines_hide_no_text():
    raw = b"From: a@example.org\nstray\n" + b" \n" * 50_000 + b"first\n\nsecond\n"
    assert message.parse(raw).content.split() == ["a@example.org", "stray", "first", "second"]
