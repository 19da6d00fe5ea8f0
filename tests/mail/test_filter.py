import base64
import re
import subprocess

import dkim
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.mail import Inbox, Judge, Verdict, judge, stamp
from classifier.mail.store.cutoffs import Cutoffs
from tests.mail.letters import fork, letter, records, wait, without_verdict

HAM, SPAM = letter("ham", 900), letter("spam", 900)
FROM = b"From a@x.example Mon Jan  1 00:00:00 2024\n"
UNSURE = b"X-Spam-Status: No, score=0.0 required=5.0 tests=UNSURE\nX-Spam-Level: \n"
CUTOFFS = Cutoffs(ham=-1.0, spam=3.0, ham_flagged=0, spam_missed=0, unsure=0)
LEVEL = b"Content-Type: multipart/mixed; boundary=%d.\n\n--%d.\n"
HOSTILE = {
    "50 MB": lambda: SPAM + b"lorem ipsum\n" * 4_200_000,
    "10,000 parts": lambda: LEVEL % (0, 0) + b"Content-Type: text/html\n\nx\n--0.\n" * 10_000,
    "quoted lines": lambda: SPAM + b">From \n" * 7_000_000,
    "1,000 levels": lambda: b"".join(LEVEL % (n, n) for n in range(1000)) + SPAM,
}


@pytest.fixture
def filtered(run, trained):
    return lambda raw: run("filter", "--store", trained, input=raw).stdout_bytes


def test_only_spam_is_flagged(filtered):
    spam = rb"X-Spam-Flag: YES\nX-Spam-Status: Yes, score=(\d+)\.\d required=5\.0 tests=SPAM\n"
    found = re.fullmatch(spam + rb"X-Spam-Level: (\*+)\n" + re.escape(SPAM), filtered(SPAM))
    assert int(found[1]) == len(found[2]) >= 5
    assert re.match(rb"X-Spam-Status: No, score=-?\d+\.\d required=5.0 tests=HAM\n", filtered(HAM))
    assert b"X-Spam-Flag" not in filtered(HAM)


@pytest.mark.parametrize(
    ("odds", "status", "stars"),
    [
        (1e9, b"Yes, score=50.0 required=5.0 tests=SPAM", 50),
        (3.0, b"Yes, score=5.0 required=5.0 tests=SPAM", 5),
        (2.999, b"No, score=4.9 required=5.0 tests=UNSURE", 4),
        (-1.0, b"No, score=1.0 required=5.0 tests=UNSURE", 1),
        (-2.01, b"No, score=0.0 required=5.0 tests=HAM", 0),
        (-9.0, b"No, score=-7.0 required=5.0 tests=HAM", 0),
    ],
)
def test_the_scale_is_spamassassins(odds, status, stars):
    expected = b"X-Spam-Status: %s\nX-Spam-Level: %s\n" % (status, b"*" * stars)
    assert expected in stamp(HAM, Verdict.of_odds(odds, CUTOFFS))


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b"", UNSURE),
        (FROM + HAM + b"\n" + FROM + HAM, FROM + UNSURE + HAM + b"\n" + FROM + HAM),
        (FROM + b"To: a\r\n\r\n", FROM + UNSURE.replace(b"\n", b"\r\n") + b"To: a\r\n\r\n"),
        (b"From : a\n\n", UNSURE + b"From : a\n\n"),
        (b"\xef\xbb\xbfTo: a", b"\xef\xbb\xbf" + UNSURE + b"To: a"),
        (b"x-sPAM-flag : NO\n more\n\tmore\nTo: a\nX-Spam-X: 1", UNSURE + b"To: a\n"),
        (b"X-Spammer: a\n\nX-Spam-Flag: YES\n", UNSURE + b"X-Spammer: a\n\nX-Spam-Flag: YES\n"),
        (b"\nX-Spam-Flag: YES\n", UNSURE + b"\nX-Spam-Flag: YES\n"),
    ],
)
def test_our_headers_replace_incoming_ones_after_the_from_line(raw, expected):
    assert stamp(raw, Verdict.unscored()) == expected


@given(
    st.lists(st.sampled_from([FROM, b"X-Spam-A: b\n", b"\n", b"\r\n", b" c\n", b"To: \xff\0\n"]))
)
def test_stamping_changes_only_the_verdict_and_twice_is_once(lines):
    raw, verdict = b"".join(lines), Verdict.of_learned("spam")
    ours = rb"X-Spam-Flag: YES\r?\nX-Spam-Status: .*\nX-Spam-Level: .*\n"
    assert re.subn(ours, b"", stamp(raw, verdict)) == (without_verdict(raw), 1)
    assert stamp(stamp(raw, verdict), verdict).count(b"X-Spam-Flag") == 1


def test_all_real_mail_comes_out_as_it_went_in(corpus, trained):
    paths = [*corpus("tasks").glob("spamassassin/*/*/*"), *corpus("samples").glob("mail/*/*")]
    assert len(paths) == 6046 + 75
    with Judge(trained) as judging:
        for path in paths:
            raw = path.read_bytes()
            verdict = judging.verdict(raw)
            assert not verdict.trouble, path
            ours = rb"(?m)^(X-Spam-Flag: YES\r?\n)?X-Spam-Status: .*\nX-Spam-Level: \**\r?\n"
            assert re.subn(ours, b"", stamp(raw, verdict), count=1) == (without_verdict(raw), 1)


def test_a_signed_mail_still_verifies(filtered, program):
    def openssl(*arguments, key=None):
        command = [program("openssl"), *arguments]
        return subprocess.run(command, input=key, capture_output=True, check=True).stdout

    key = openssl("genrsa", "-traditional", "1024")
    record = b"v=DKIM1; p=" + base64.b64encode(
        openssl("rsa", "-pubout", "-outform", "DER", key=key)
    )
    raw = b"X-Spam-Flag: NO\r\n" + SPAM.replace(b"\n", b"\r\n")
    signed = dkim.sign(raw, b"s", b"deals.example", key, canonicalize=(b"simple", b"simple")) + raw
    assert dkim.verify(filtered(signed), dnsfunc=lambda name, timeout: record)
    assert not dkim.verify(filtered(signed + b"x"), dnsfunc=lambda name, timeout: record)


def test_a_missing_or_one_sided_store_is_unsure(run, tmp_path):
    assert run("filter", "--store", "s", input=SPAM).stdout_bytes == UNSURE + SPAM
    assert not (tmp_path / "s").exists()
    Inbox("s").learn(records("spam", [900, 901]))
    assert run("filter", "--store", "s", input=SPAM).stdout_bytes == UNSURE + SPAM


@pytest.mark.parametrize("name", ["model", "mail.db"])
def test_a_damaged_store_passes_the_mail_and_says_why(run, store, name):
    (store / name).write_bytes(b"\xff rubbish" * 999)
    result = run("filter", "--store", store, input=SPAM)
    assert result.stdout_bytes == UNSURE + SPAM
    assert len(result.stderr.splitlines()) == 1


def test_mail_too_large_to_score_is_unsure_and_loses_its_forged_verdict(filtered, monkeypatch):
    monkeypatch.setattr(judge, "MAX_SCORED", len(SPAM))
    assert filtered(b"X-Spam-Status: No, score=-99\n" + SPAM) == UNSURE + SPAM


@pytest.mark.parametrize("name", HOSTILE)
def test_huge_wide_and_deep_mail_is_scored_in_1_gb(name, executable, trained, cap_memory):
    raw = HOSTILE[name]()
    command = [executable, "filter", "--store", trained]
    done = subprocess.run(command, input=raw, capture_output=True, preexec_fn=cap_memory)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"X-Spam-")
    assert done.stdout.endswith(raw)


@pytest.mark.parametrize("arguments", [["--nonsense"], ["extra"], ["--store"], ["--store", ""]])
def test_a_usage_error_exits_75(run, arguments):
    assert run("filter", *arguments, input=SPAM, status=75).stdout == ""


@pytest.mark.parametrize("redirection", ["> /dev/full", ">&-", "<&-", "0> /dev/null"])
def test_an_io_error_exits_75(executable, trained, redirection):
    command = ["sh", "-c", f'"$0" filter --store "$1" {redirection}', executable, trained]
    done = subprocess.run(command, input=SPAM, capture_output=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (75, 1)


def test_running_out_of_memory_exits_75(run, monkeypatch):
    monkeypatch.setattr("classifier.mail.stamp", lambda raw, verdict: bytes(1 << 60))
    assert "memory" in run("filter", "--store", "s", input=SPAM, status=75).stderr


def test_a_reader_that_has_gone_is_no_success(executable, trained):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([executable, "filter", "--store", trained], **pipes) as process:
        process.stdout.close()
        process.communicate(SPAM)
    assert process.returncode == 75


def test_a_full_log_does_not_cost_the_mail(tmp_path):
    (tmp_path / "in").write_bytes(SPAM)
    streams = {"stdin": tmp_path / "in", "stdout": tmp_path / "out", "stderr": "/dev/full"}
    assert wait(fork("filter", "--store", tmp_path / "none", **streams)) == 0
    assert (tmp_path / "out").read_bytes() == UNSURE + SPAM


@settings(max_examples=1000)
@given(
    st.lists(st.sampled_from([b"X-Spam-Flag: YES", b"\n", b"\r", b"\r\n", b" ", b"To: a", FROM]))
)
def test_no_mix_of_line_ends_leaves_a_forged_flag_before_the_first_empty_line(pieces):
    stamped = stamp(b"".join([*pieces, b"\n\nText\n"]), Verdict.unscored())
    assert not re.search(rb"(?:^|[\r\n])X-Spam-Flag", stamped.partition(b"\n\n")[0])
