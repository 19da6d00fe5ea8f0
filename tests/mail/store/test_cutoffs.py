import json
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.inbox import by_date, mails
from benchmarks.inbox.folders import Case, drawn, verdicts
from classifier.mail import Inbox
from classifier.mail.store.cutoffs import choose
from tests.mail.letters import records


@pytest.mark.parametrize(
    ("hams", "spams", "odds"),
    [(2000, 20, 1.8), (2000, 250, 15.5), (2000, 1000, 50), (100, 100, 55)],
)
def test_the_spam_cutoff_is_what_the_manual_says(hams, spams, odds):
    assert math.exp(choose([-9] * hams, [9] * spams).spam) == pytest.approx(odds, rel=0.02)


def test_ham_that_looks_like_spam_raises_the_cutoff_but_mislabelled_mail_does_not_disable_it():
    assert 5 < choose([-9] * 990 + [5] * 10, [9] * 500).spam < 5.01
    chosen = choose([-9] * 990 + [30] * 10, [9] * 490 + [-30] * 10)
    assert -9 < chosen.ham < chosen.spam < 9


def test_the_estimates_count_held_out_mistakes_and_are_never_zero():
    chosen = choose([-9] * 999, [9] * 900 + [1] * 99)
    assert 0 < chosen.ham_flagged < 0.002
    assert (chosen.spam_missed, chosen.ham) == (pytest.approx(0.1, abs=0.001), 0)


@given(
    st.lists(st.floats(-20, 20), min_size=1),
    st.lists(st.floats(-20, 20), min_size=1),
    st.lists(st.floats(0, 0.1), min_size=2, max_size=2).map(sorted),
)
def test_a_chosen_strictness_holds_on_held_out_ham_and_a_lower_rate_is_stricter(hams, spams, rates):
    strict, lax = (choose(hams, spams, rate) for rate in rates)
    assert strict.spam >= lax.spam >= lax.ham
    assert sum(odds >= lax.spam for odds in hams) <= rates[1] * len(hams)


def test_the_store_remembers_its_strictness(run, store):
    def status():
        return json.loads(run("status", "--json", "--store", store).stdout)

    usual = status()["spam_cutoff"]
    assert "at most 0.01% of ham" in run("rebuild", "--max-ham-lost=0.01%", "--store", store).stdout
    Inbox(store).learn(records("ham", [100, 101]))
    assert status()["max_ham_lost"] == 0.0001
    assert status()["spam_cutoff"] > 10 * usual
    assert "0.001" in run("rebuild", "--max-ham-lost", 0.5, "--store", store, status=65).stderr


@pytest.fixture(scope="module")
def halves(corpus):
    return [mails(corpus("tasks") / "spamassassin" / half) for half in ("train", "test")]


def test_real_mail_is_filtered_with_a_third_of_bogofilters_misses(halves, tmp_path):
    found = verdicts(tmp_path, *halves)
    assert found["ham", "spam"] <= 3
    assert found["spam", "spam"] >= 949 - 53


@pytest.mark.parametrize("hams", [20, 2000, None], ids=["20 of each", "2,000 and 20", "by date"])
def test_it_stays_cautious(halves, tmp_path, hams):
    train, test = halves
    if hams:
        shuffled = random.Random(1).sample(train, len(train))
        train = [mail for mail in shuffled if mail[0] == "ham"][:hams]
        train += [mail for mail in shuffled if mail[0] == "spam"][:20]
    else:
        train, test = by_date(train + test)
    test = [mail for mail in test if mail[0] == "ham"]
    assert verdicts(tmp_path, train, test)["ham", "spam"] < 0.005 * len(test)


@pytest.mark.parametrize(
    ("case", "caught"),
    [(Case(500, 250, 0.05, 0.025), 0.85), (Case(2000, 20), 0.5), (Case(1, 30), 0)],
    ids=["untidy", "few spams", "one ham"],
)
def test_real_folders_that_are_untidy_or_small_give_a_useful_and_safe_filter(
    halves, tmp_path, case, caught
):
    train, test = halves
    found = verdicts(tmp_path, drawn(train, case, 0), test)
    assert found["spam", "spam"] >= caught * 949
    assert found["ham", "spam"] <= 0.0075 * 2074
