"""SpamAssassin's report: as the real program writes it, and as a sender imitates it."""

import shutil
import subprocess
import zlib

import pytest

from classifier.mail import Inbox, Judge
from classifier.mail.store.stored_mail import to_stored
from classifier.readers import message
from tests.mail.letters import both, letter, wrapped

# The standard test string, which every SpamAssassin takes for spam.
GTUBE = "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X"
SPAM = b"Content-Type: text/html\n" + letter("spam", 500, GTUBE + "\n")
HAM = letter("ham", 1)
PITCH = b"WINNER viagra casino $$$ cheap pills lottery CLICK bonus"
FROM_OUTSIDE = b"Received: from [127.0.0.1] (a.example [192.0.2.1])\n\tby mx with ESMTPS id 1\n"


@pytest.fixture(scope="module")
def real(missing, tmp_path_factory):
    """SPAM, as SpamAssassin delivers it without asking any server."""
    program = shutil.which("spamassassin") or missing("spamassassin")
    home = {"HOME": str(tmp_path_factory.mktemp("home")), "PATH": "/usr/bin:/bin"}
    command = [program, "--local", "--nocreate-prefs", "--cf=use_bayes 0"]
    raw = subprocess.run(command, input=SPAM, env=home, capture_output=True, check=True).stdout
    assert b"x-spam-type=original" in raw
    return raw


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    store = tmp_path_factory.mktemp("report") / "store"
    Inbox(store).learn(both(30))
    with Judge(store) as opened:
        yield opened


def forged(real, change):
    """The real report around HAM, changed by the sender, and as the recipient's server takes it."""
    report = real[real.index(b"Spam detection") : real.index(b"x-spam-type=original")]
    report = change(report[: report.rindex(b"\n------------=_")])
    return FROM_OUTSIDE + wrapped(HAM).replace(b"The report of the detection software.", report)


@pytest.mark.parametrize(
    "later_hop",
    [
        b"",
        b"Received: from smtp.home.example\n\tby home.example with LMTP id 1\n",
        b"Received: by home.example (Postfix, from userid 5001)\n",
        b"Received: from localhost (localhost [127.0.0.1])\n\tby home.example with ESMTP id 1\n",
    ],
)
def test_a_report_that_was_added_here_leaves_no_trace(real, later_hop):
    assert message.parse(later_hop + real) == message.parse(SPAM)
    assert to_stored(later_hop + real).identity == to_stored(SPAM).identity


def test_a_report_that_was_added_here_may_have_any_wording(real):
    translated = real.replace(b"Spam detection software", b"Software zur Erkennung von Werbung")
    assert message.parse(translated) == message.parse(SPAM)


def test_of_a_real_report_from_elsewhere_only_the_enclosed_mail_is_learned(real):
    stored = to_stored(FROM_OUTSIDE + real)
    assert stored.identity == to_stored(SPAM).identity
    assert message.parse(zlib.decompress(stored.packed)) == message.parse(SPAM)
    assert "detection software" not in message.parse(FROM_OUTSIDE + real).content


@pytest.mark.parametrize(
    "change",
    [
        lambda report: PITCH,
        lambda report: PITCH + b"\n" + report,
        lambda report: report + b"\n" + PITCH,
        lambda report: report.replace(b"Content preview:", b"Content preview: %s\n" % PITCH),
        lambda report: report + b"\n 0.1 A_RULE " + PITCH,
    ],
    ids=["instead", "before", "after", "preview", "table"],
)
def test_a_forged_report_hides_nothing_and_does_not_answer_as_the_ham_in_it(real, judge, change):
    raw = forged(real, change)
    assert PITCH.decode() in message.parse(raw).content
    assert "LEARNED" in judge.verdict(HAM).tests
    assert "LEARNED" not in judge.verdict(raw).tests


def test_learning_a_forgery_as_spam_does_not_touch_the_ham_in_it(real):
    stored = to_stored(forged(real, lambda report: PITCH))
    assert stored.identity != to_stored(HAM).identity
    assert PITCH in zlib.decompress(stored.packed)


def test_without_any_route_free_text_is_still_no_report():
    raw = wrapped(HAM).replace(b"The report of the detection software.", b"Call 555 0100")
    assert "Call 555 0100" in message.parse(raw).content
