import re
import tracemalloc
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import IllegalArgumentException
from classifier.generator import TextGenerator

TEXTS = ["hamlet.txt", "state-of-the-union-1997.txt", "state-of-the-union-2007.txt"]
few_letters = st.lists(st.text("abc", min_size=1, max_size=60), min_size=1, max_size=3)
# Thousands of different letters leave room for only a few in a key of the index.
WIDE_ALPHABET = "".join(map(chr, range(0x4E00, 0x5E00)))


def successors(samples, context):
    following = re.compile(f"(?={re.escape(context)}(.))")
    return [letter for sample in samples for letter in following.findall(sample)]


def by_the_lab(samples, output, k):
    """What may come next, by reading the lab's steps literally."""
    for size in range(min(k, len(output)), -1, -1):
        if found := successors(samples, output[len(output) - size :]):
            return found
    raise AssertionError("the samples are empty")


@given(few_letters, st.integers(0, 40), st.integers(0, 99))
def test_every_token_follows_its_longest_context_that_has_a_successor(samples, k, seed):
    text = TextGenerator(samples, "letter").generate(k, 80, seed)
    assert len(text) == 80
    for done, letter in enumerate(text):
        assert letter in by_the_lab(samples, text[:done], k)


@given(st.text("ab", min_size=1, max_size=200), st.integers(0, 30), st.integers(0, 99))
def test_that_holds_for_contexts_longer_than_a_key(sample, k, seed):
    samples = [sample * 30, WIDE_ALPHABET]
    text = TextGenerator(samples, "letter").generate(k, 30, seed)
    for done, letter in enumerate(text):
        assert letter in by_the_lab(samples, text[:done], k)


@pytest.mark.parametrize("k", [0, 1, 3, 6])
def test_frequencies_match_the_samples(k):
    samples = ["abaabaaabbabaabaaababbaabaaabaabaaabbbabaabaaab" * 400, WIDE_ALPHABET[::-1]]
    generator = TextGenerator(samples, "letter")
    text = next(
        text
        for seed in range(9)
        if (text := generator.generate(k, 6000, seed)).count("a") > 2000  # Not the wide sample.
    )
    context = "abaaba"[:k]
    expected, found = Counter(successors(samples, context)), Counter(successors([text], context))
    assert found.total() > 300
    for letter in "ab":
        share = expected[letter] / expected.total()
        assert found[letter] / found.total() == pytest.approx(share, abs=2 / found.total() ** 0.5)


def test_the_first_word_is_any_occurrence():
    generator = TextGenerator("a a a b")
    firsts = Counter(generator.generate(2, 1, seed) for seed in range(1000))
    assert 200 < firsts["b"] < 300


def test_after_the_samples_last_word_it_starts_afresh():
    text = TextGenerator("a b z").generate(2, 300, seed=1)
    assert set(successors([text], "z ")) == {"a", "b", "z"}
    assert set(successors([text], "a ")) == {"b"}


@given(few_letters, st.integers(0, 5), st.integers(0, 99))
def test_the_longest_copy_is_the_longest_run_in_any_one_sample(samples, k, seed):
    generator = TextGenerator(samples, "letter")
    text = generator.generate(k, 40, seed)
    runs = [text[start:end] for end in range(41) for start in range(end)]
    copies = [run for run in runs if any(run in sample for sample in samples)]
    found = text[generator.longest_copy(text)]
    assert found in copies
    assert len(found) == max(map(len, copies))


@pytest.mark.parametrize("name", TEXTS)
def test_real_texts_are_followed_and_copied_more_as_k_grows(corpus, name):
    sample = (corpus("samples") / "texts" / name).read_text()
    spaced = " ".join(re.findall(r"\w+(?:(?:['-]|(?<=\d)[.,](?=\d))\w+)*|[,;.]", sample))
    generator = TextGenerator(sample)
    words = generator.tokens(2, 200, seed=1)
    assert all(" ".join(words[start : start + 3]) in spaced for start in range(198))
    loose, tight = (generator.tokens(k, 200, seed=1) for k in (1, 12))
    assert len(loose[generator.longest_copy(loose)]) < 15
    assert tight[generator.longest_copy(tight)] == tight
    letters = TextGenerator(sample, "letter").generate(7, 300, seed=1)
    assert all(letters[start : start + 8] in sample for start in range(293))


def test_a_seed_repeats_a_run():
    sample = "the cat saw the dog and the dog saw the cat, and the cat ran."
    first, again, other = (TextGenerator(sample).generate(1, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_memory_does_not_grow_with_k():
    sample = " ".join(str(number * number % 1009) for number in range(30_000))
    peaks = []
    for k in (1, 1000):
        tracemalloc.start()
        TextGenerator(sample).tokens(k, 1100, seed=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TextGenerator("?! -"), "holds no words"),
        (lambda: TextGenerator([], "letter"), "holds no letters"),
        (lambda: TextGenerator("a", "line"), "choose word or letter"),
        (lambda: TextGenerator("a").tokens(-1), "k must be from 0 to 1,000"),
        (lambda: TextGenerator("a").tokens(1, 10**12), "length must be from 1 to 1,000,000"),
        (lambda: TextGenerator("a").longest_copy(["b"]), "no sample holds the token 'b'"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(IllegalArgumentException, match=message):
        call()
