"""Correspondents, and allowed and blocked senders."""

import json

import pytest

from classifier.mail import Inbox, Judge
from classifier.mail.store import addresses
from classifier.readers import Record
from classifier.readers.parsing import mime
from tests.mail.letters import Maildir, letter

SENT = (
    b"From: Me <me@home.example>\nTo: Ann <Ann@far.example>, me@home.example\nCc: b@c.example\n\nHi"
)


def mail(label, sender, fields=b""):
    body = letter(label, 900).partition(b"\n")[2].replace(b"To: me@", b"To: list@")
    return fields + b"From: " + sender + b"\n" + body


@pytest.fixture
def verdict(store, tmp_path):
    Maildir(tmp_path / "Maildir").add(SENT, ".Sent")
    Inbox(store).learn_paths([tmp_path / "Maildir"])
    with Judge(store) as judge:
        yield lambda *parts: judge.verdict(mail(*parts)).tests


@pytest.fixture
def senders(run, store):
    return lambda *words, **options: run("senders", "--store", store, *words, **options)


def test_a_correspondents_mail_is_at_worst_unsure(verdict):
    assert verdict("spam", b"Ann <ann@FAR.example>") == "UNSURE,CORRESPONDENT"
    assert verdict("spam", b"b@c.example") == "UNSURE,CORRESPONDENT"
    assert verdict("ham", b"ann@far.example") == "HAM"
    assert verdict("spam", b"bob@far.example") == "SPAM"


@pytest.mark.parametrize(
    ("sender", "fields"),
    [
        (b"me@home.example", b""),
        (b"other@home.example", b"Delivered-To: other@home.example\n"),
        (
            b"ann@far.example",
            b"Authentication-Results: mx;\n dmarc=fail\nAuthentication-Results: x\n",
        ),
        (b'"ann@far.example" <x@deals.example>', b""),
        (b"ann@far.example, x@deals.example", b""),
        (b"ann@far.example", b"From: x@deals.example\n"),
        (b"x@nothome.example", b""),
        ("x@\uff48ome.example".encode(), b""),
        (b"(" * 5000, b""),
    ],
    ids=lambda value: value[:30],
)
def test_a_sender_who_may_be_forged_gets_no_trust(verdict, senders, sender, fields):
    senders("--allow", "home.example")
    assert verdict("spam", sender, fields) == "SPAM"


def test_only_the_topmost_authentication_result_counts(verdict):
    fields = b"Authentication-Results: mx; dmarc=pass\nAuthentication-Results: x; dmarc=fail\n"
    assert verdict("spam", b"ann@far.example", fields) == "UNSURE,CORRESPONDENT"


def test_the_narrowest_rule_decides_and_says_so(verdict, senders):
    senders(
        "--block", "@Far.example", "--allow", "Bob <bob@far.example>", "--allow", "a.far.example"
    )
    assert verdict("ham", b"ann@far.example") == "SPAM,BLOCKED"
    assert verdict("ham", b"x@mail.far.example") == "SPAM,BLOCKED"
    assert verdict("spam", b"bob@far.example") == "HAM,ALLOWED"
    assert verdict("spam", b"x@a.far.example") == "HAM,ALLOWED"


def test_a_correction_outranks_a_rule(verdict, senders, store):
    senders("--block", "far.example")
    Inbox(store).correct([mail("ham", b"x@far.example")], "ham")
    assert verdict("ham", b"x@far.example") == "HAM,LEARNED"


def test_senders_are_listed_and_removed_for_good(verdict, senders, store, tmp_path):
    senders("--block", "deals.example")
    assert senders().stdout.split() == [
        *("blocked", "deals.example", "correspondent", "ann@far.example"),
        *("correspondent", "b@c.example"),
    ]
    senders("--remove", "deals.example", "--remove", "ann@far.example")
    Maildir(tmp_path / "Other").add(SENT + b" again", ".Sent")
    Inbox(store).learn_paths([tmp_path / "Other"])
    assert senders().stdout.split() == ["correspondent", "b@c.example"]
    assert verdict("spam", b"ann@far.example") == "SPAM"


def test_forgetting_a_sent_mail_erases_its_addresses(verdict, senders, store):
    senders("--remove", "ann@far.example")
    assert Inbox(store).forget([Record("", None, SENT)]) == {"forgotten": 1}
    assert not any(b"far.example" in path.read_bytes() for path in store.iterdir())


@pytest.mark.parametrize(
    "words",
    [
        ["--allow", "ann"],
        ["--block", ""],
        ["--block", "caf\udce9.example"],
        ["--block", "a\u00a0b.example"],
        ["--remove", "a.example"],
        ["--allow=a.b", "--block=a.b"],
    ],
)
def test_a_slip_changes_no_sender(senders, words):
    assert len(senders("--allow", "ok.example", *words, status=65).stderr.splitlines()) == 1
    assert senders().stdout == ""


def test_a_rule_needs_no_model(run):
    run("senders", "--store", "new", "--block", "deals.example")
    assert "tests=SPAM,BLOCKED" in run("filter", "--store", "new", input=letter("spam", 1)).stdout


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (mail("spam", b"ann@far.example"), "you have written to its sender"),
        (mail("spam", b"x@deals.example"), "The total below decides"),
        (letter("ham", 1), "learned this mail as ham"),
    ],
    ids=["correspondent", "model", "learned"],
)
def test_explain_gives_the_verdict_that_filter_gives_and_its_cause(verdict, run, store, raw, cause):
    explained = run("explain", "--store", store, input=raw).stdout
    assert explained.splitlines()[1].strip() in run("filter", "--store", store, input=raw).stdout
    assert cause in explained
    assert "(total)" in explained
    fields = json.loads(run("explain", "--json", "--store", store, "-", input=raw).stdout)
    assert (fields["label"], bool(fields["evidence"])) == (explained.split()[0], True)


def test_explain_says_why_an_empty_store_is_unsure(run):
    explained = run("explain", "--store", "none", input=letter("ham", 1)).stdout
    assert explained.startswith("unsure\n")
    assert "not yet learned" in explained


def test_explain_with_no_mail_shows_the_stores_telling_words(run, trained):
    assert "viagra" in run("explain", "--store", trained, "--top", 30).stdout


@pytest.mark.parametrize(("outer", "trusted"), [(b"From: ann@far.example\n", True), (b"", False)])
def test_an_enclosed_sender_is_trusted_only_if_the_report_names_them_too(outer, trusted):
    inner = mime.read(b"From: ann@far.example\n\nHi")
    sender = addresses.sender(mime.read(outer + b"Subject: Hi\n\n"), inner)
    assert sender.is_suspect is not trusted


@pytest.mark.parametrize("rule", ["bücher.example", "xn--bcher-kva.example"])
@pytest.mark.parametrize("domain", ["Bücher.example", "xn--bcher-kva.example"])
def test_a_rule_covers_every_spelling_of_its_domain(verdict, senders, rule, domain):
    senders("--block", rule)
    assert verdict("ham", f"x@{domain}".encode()) == "SPAM,BLOCKED"
