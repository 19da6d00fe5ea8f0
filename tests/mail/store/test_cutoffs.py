import math
import random

import pytest

from benchmarks.inbox import by_date, mails
from benchmarks.inbox.folders import verdicts
from classifier.mail.store import cutoffs


def choose(hams, spams):
    return cutoffs.choose(hams + spams, ["ham"] * len(hams) + ["spam"] * len(spams))


def test_spam_needs_odds_of_40_and_more_when_ham_is_scarce():
    plenty, few, outnumbered = (
        choose([-9] * hams, [9] * spams).spam for hams, spams in [(9999, 99), (20, 20), (20, 999)]
    )
    assert math.log(40) < plenty < math.log(42) < few < outnumbered


def test_ham_that_looks_like_spam_raises_the_cutoff_but_mislabelled_mail_does_not_disable_it():
    assert choose([-9] * 990 + [5] * 10, [9] * 500).spam == 5
    chosen = choose([-9] * 990 + [30] * 10, [9] * 490 + [-30] * 10)
    assert -9 < chosen.ham < chosen.spam < 9


def test_the_estimates_count_held_out_mistakes_and_are_never_zero():
    chosen = choose([-9] * 999, [9] * 900 + [1] * 99)
    assert 0 < chosen.ham_flagged < 0.001
    assert (chosen.spam_missed, chosen.ham) == (pytest.approx(0.1, abs=0.001), 0)


@pytest.fixture(scope="module")
def halves(corpus):
    return [mails(corpus("tasks") / "spamassassin" / half) for half in ("train", "test")]


def test_real_mail_is_filtered_with_a_third_of_bogofilters_misses(halves, tmp_path):
    found = verdicts(tmp_path, *halves)
    assert found["ham", "spam"] <= 2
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
