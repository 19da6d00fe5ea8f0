"""`serve --user-stores`."""

import asyncio
import os
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from classifier.mail import Inbox
from classifier.mail.spamd import judges
from classifier.mail.spamd.batch import Batch
from classifier.mail.spamd.judges import Judges
from classifier.mail.spamd.users import StorePattern
from tests.mail.letters import letter, records
from tests.mail.spamd.client import request

HAM, SPAM = letter("ham", 900), letter("spam", 900)
LIKE_HAM = HAM.replace(b"<900.", b"<901.") + b"Until then.\n"


@pytest.fixture
def users(tmp_path):
    return tmp_path / "users"


@pytest.fixture
def exchange(answers, users):
    """Call with requests, to get the last word of each reply."""
    flags = "--user-stores", users / "%u", "--allow-tell"
    return lambda *sent: [each.split()[-1].decode() for each in answers(*sent, flags=flags)]


def symbols(user, mail):
    return request("SYMBOLS", mail, f"User: {user}")


def tell(user, label, mail):
    return request("TELL", mail, f"User: {user}", f"Message-class: {label}", "Set: local")


def test_a_correction_changes_its_users_verdicts_and_nobody_elses(exchange, users, store):
    assert exchange(
        symbols("ann", LIKE_HAM),
        tell("Ann", "spam", HAM),
        symbols("ann", HAM),
        symbols("ANN", LIKE_HAM),
        symbols("ann", SPAM),
        symbols("bob", HAM),
        request("SYMBOLS", HAM),
    ) == ["HAM", "local", "SPAM,LEARNED", "SPAM,LIKE_LEARNED", "SPAM", "HAM", "HAM"]
    assert os.listdir(users) == ["ann"]
    assert Inbox(store).status().spam == 60


def test_a_verdict_creates_nothing(exchange, users):
    assert exchange(symbols("ann", SPAM), symbols("../store", SPAM)) == ["SPAM", "SPAM"]
    assert not users.exists()


def test_a_users_senders_count_on_top_of_the_shared_verdict(exchange, run, users):
    run("senders", "--block", "work.example", "--store", users / "ann")
    assert exchange(symbols("ann", HAM), symbols("bob", HAM)) == ["SPAM,BLOCKED", "HAM"]


def test_a_name_that_no_store_can_have_teaches_nothing(exchange, log, users, store):
    exchange(*(tell(name, "spam", HAM) for name in ("../store", "", ".", "a/b", "x" * 300)))
    assert [line.split()[2] for line in log] == ["refused=EX_NOUSER"] * 5
    assert (users.exists(), Inbox(store).status().spam) == (False, 60)


def test_a_damaged_store_gives_the_shared_verdict_and_is_logged_once(exchange, log, users):
    Inbox(users / "ann").learn(records("ham", [1]))
    (users / "ann" / "mail.db").write_bytes(b"rubbish" * 999)
    assert exchange(*[symbols("ann", SPAM)] * 3) == ["SPAM"] * 3
    (trouble,) = [line for line in log if line.startswith("classifier: ")]
    assert str(users / "ann" / "mail.db") in trouble


def test_only_the_latest_users_stores_stay_open(store, users, monkeypatch):
    monkeypatch.setattr(judges, "MAX_OPEN_STORES", 2)
    for name in "abc":
        Inbox(users / name).learn(records("spam", [1]))
    with Judges(store, users / "%u") as opened:
        for name in (b"a", b"b", b"a", b"nobody", b"c"):
            assert opened.for_user(name).judge.verdict(SPAM).is_spam
        files = [each.resolve() for each in Path("/proc/self/fd").iterdir()]
        assert {file.parent.name for file in files if users in file.parents} == {"a", "c"}


def test_models_beyond_the_memory_bound_are_let_go(store, users):
    Inbox(users / "a").learn(records("ham", range(200)) + records("spam", range(50)))
    (users / "b").mkdir()
    with Judges(store, users / "%u") as opened:
        opened.max_bytes = 1
        first = opened.for_user(b"a").judge
        first.verdict(SPAM)
        assert opened.for_user(b"a").judge.nbytes > 0
        opened.for_user(b"b")
        assert first.nbytes == 0


@pytest.mark.parametrize("pattern", ["", "users", "users/%d", "users/%l", "%u/%x", "store/%u"])
def test_a_pattern_that_could_mix_stores_is_refused(run, socket_path, pattern):
    flags = "--store", "store", "--socket", socket_path, "--user-stores", pattern
    assert "--user-stores" in run("serve", *flags, status=65).stderr


def test_user_stores_need_a_socket(run):
    assert "--socket" in run("serve", "--port", 0, "--user-stores", "%u", status=64).stderr


def test_a_pattern_may_part_the_address_as_spamds_does():
    pattern = StorePattern("/mail/%d/%l/filter", Path("/shared"))
    assert pattern.directory("Zoë%u@X.org".encode()) == Path("/mail/x.org/zoë%u/filter")
    assert [pattern.directory(name) for name in (b"ann", b"ann@..", b"\xff@x")] == [None] * 3


names = st.lists(
    st.sampled_from([b".", b"..", b"/", b"\\", b"\0", b"a", b"%u", b"~", b"@"])
    | st.binary(max_size=2)
).map(b"".join)


@given(names)
@example(b"Shared")
def test_no_name_leaves_the_folder_or_reaches_the_shared_store(name):
    directory = StorePattern("/stores/%u", Path("/stores/shared")).directory(name)
    if directory is not None:
        assert directory.resolve().parent == Path("/stores")
        assert directory.name.encode() == name.lower() != b"shared"


def test_mails_that_come_together_get_the_verdicts_that_they_get_alone(store, users):
    Inbox(users / "own").learn(records("spam", range(200, 250)) + records("ham", range(200, 400)))
    Inbox(users / "corrected").correct([HAM], "spam")
    Inbox(users / "damaged").correct([HAM], "spam")
    (users / "damaged" / "mail.db").write_bytes(b"rubbish" * 999)
    mails = [SPAM, LIKE_HAM, letter("ham", 1), letter("ham", 901, "cheap pills " * 9), b""]

    async def together(cases):
        batch = Batch()
        return await asyncio.gather(*(batch.verdict(*case) for case in cases))

    with Judges(store, users / "%u") as opened:
        opened.shared.judge.verdict(SPAM)
        names = b"own", b"corrected", b"damaged", b"new"
        cases = [(opened.for_user(name).judge, mail) for mail in mails for name in names]
        cold, warm = asyncio.run(together(cases)), asyncio.run(together(cases))
        assert cold == warm == [judge.verdict(mail) for judge, mail in cases]


def test_the_shared_stores_senders_hold_unless_a_user_says_otherwise(exchange, run, store, users):
    Inbox(users / "own").learn(records("ham", range(200)) + records("spam", range(50)))
    run("senders", "--block", "work.example", "--store", store)
    run("senders", "--allow", "work.example", "--store", users / "ann")
    asked = (symbols(user, HAM) for user in ("new", "own", "ann"))
    assert exchange(*asked) == ["SPAM,BLOCKED", "SPAM,BLOCKED", "HAM,ALLOWED"]
