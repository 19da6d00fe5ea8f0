import os
import re
import time
import zlib

from hypothesis import given
from hypothesis import strategies as st

from classifier.mail.spamd import log as server_log
from classifier.mail.spamd.log import Entry, LogStream, Troubles
from tests.mail.letters import letter
from tests.mail.spamd.client import ask, request

SPAM = letter("spam", 900)
MAIL = b"Subject: Secret\r\nMessage-Id:\r\n <1@x.example>\r\n\r\n" + SPAM


def test_each_request_gets_one_line_without_the_mails_words(answers, log):
    answers(
        request("CHECK", MAIL, "User: ann@example.org"),
        request("PROCESS", zlib.compress(b"\n" + SPAM), "Compress: zlib"),
        request("TELL", MAIL, "User: a b=c", "Message-class: ham", "Set: local"),
        b"PING SPAMC/1.5\r\n\r\n",
        b"Secret\r\n\r\n",
        flags=["--allow-tell"],
    )
    assert [re.sub(r"(ms|score)=\d+\.\d", r"\1=N", line) for line in log] == [
        f"CHECK user=ann@example.org verdict=spam score=N tests=SPAM bytes={len(MAIL)} ms=N"
        " id=<1@x.example>",
        f"PROCESS user=- verdict=spam score=N tests=SPAM bytes={len(SPAM) + 1} ms=N id=-",
        f"TELL user=a%20b=c told=ham changed=yes bytes={len(MAIL)} ms=N id=<1@x.example>",
        '- user=- refused=EX_PROTOCOL reason="expected a line such as CHECK SPAMC/1.5" bytes=0'
        " ms=N id=-",
    ]


def test_an_unreadable_model_is_logged_once_by_all_the_workers(start, store, socket_path):
    (store / "model").write_text("rubbish")
    process, _ = start("--store", store, "--socket", socket_path, "--workers", 3)
    for _ in range(30):
        ask(socket_path, request("CHECK", SPAM))
    process.terminate()
    trouble, *lines = process.stderr.read().decode().splitlines()
    assert trouble.startswith(f"classifier: {store / 'model'}: ")
    assert [line.split()[0] for line in lines] == ["CHECK"] * 30


def test_a_trouble_is_news_again_after_a_quiet_hour_or_many_others(monkeypatch):
    monkeypatch.setattr(server_log, "_MAX_TROUBLES", 2)
    lines = []
    troubles = Troubles(lines.append)
    for now, trouble in zip([0, 3000, 6000, 9700, 9700, 9700, 9700], "aaaabca", strict=True):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        troubles.report(trouble)
    assert [line[-1] for line in lines] == list("aabca")


def test_a_log_that_nobody_reads_loses_lines_and_says_how_many():
    reading, writing = os.pipe()
    with open(reading, "rb", 0) as reader, open(writing, "wb", 0) as writer:
        stream = LogStream(writer)
        for _ in range(5000):
            stream.write("x" * 99)
        kept = reader.read(10**6).count(b"\n")
        stream.write("two\nlines")
        lost = f"classifier: {5000 - kept} lines of this log are lost\n"
        assert reader.read(1000).decode() == lost + "two\\nlines\n"


@given(st.binary(), st.binary())
def test_no_name_or_message_id_can_forge_a_field(user, message_id):
    entry = Entry("CHECK", user, "told=ham")
    entry.set_mail(b"Message-ID: " + message_id)
    assert re.fullmatch(r"CHECK user=[!-~]+ told=ham bytes=\d+ ms=\S+ id=[!-~]+", entry.line())
