"""How much test spam `ngram` misses once it is disguised: `python -m benchmarks.disguises`.

The first table has the share of hosted spam that is caught after each trick with the raw mail.
The second has the spams of each task that are missed once their words are rewritten.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attrs import evolve

from benchmarks.measure import hosted_corpus, print_table, workspace
from benchmarks.peers.tasks import NAMES, mails_in, originals
from benchmarks.tricks import Spam, tricks
from classifier import readers
from classifier.readers import message
from classifier.text import as_email
from models import NgramClassifier

_LOOK_ALIKES = str.maketrans("aceijopsxyABCEHKMOPTX", "асеіјорѕхуАВСЕНКМОРТХ")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
PADDING = 200


def disguises(ham_words: Sequence[str], speech: Sequence[str]) -> dict[str, Callable[[str], str]]:
    """Ways to rewrite a spam's text. The padding is PADDING words from either source."""
    chance = random.Random(0)

    def inside_words(filler: str) -> Callable[[str], str]:
        return lambda text: _LONG_WORD.sub(lambda word: filler.join(word[0]), text)

    def passage(words: Sequence[str]) -> Callable[[str], str]:
        def pad(text: str) -> str:
            start = chance.randrange(len(words) - PADDING)
            return f"{text}\n\n{' '.join(words[start : start + PADDING])}"

        return pad

    return {
        "Plain": lambda text: text,
        "Look-alikes": lambda text: text.translate(_LOOK_ALIKES),
        "Full-width": lambda text: text.translate(_FULL_WIDTH),
        "Zero-width": inside_words("\u200b"),
        "`v.i.a.g.r.a`": inside_words("."),
        "Prose appended": passage(speech),
        "Own ham appended": passage(ham_words),
    }


def rows(tasks: Path, speech: Sequence[str]) -> Iterator[list[object]]:
    for name in NAMES:
        train, test = originals(tasks, name)
        model = NgramClassifier(*readers.load(train))
        examples = [(as_email(x), label) for x, label in zip(*readers.load(test), strict=True)]
        spam = [mail for mail, label in examples if label == "spam"]
        ham = " ".join(mail.content for mail, label in examples if label == "ham").split()
        missed = [
            model.classify_many([evolve(x, content=disguise(x.content)) for x in spam]).count("ham")
            for disguise in disguises(ham, speech).values()
        ]
        yield [f"`{name}`", len(spam), *missed]


def caught(train: Path, test: Path, prose: str) -> Iterator[list[object]]:
    """For each trick, the share of the raw spams in `test` that a model of `train` catches."""
    mails, labels = readers.load(train)
    model = NgramClassifier(mails, labels)
    hams = [Spam.of(path.read_bytes()) for path in mails_in(train / "ham")]
    spams = [Spam.of(path.read_bytes()) for path in mails_in(test / "spam")]
    own_ham = [ham.text for ham in hams if not ham.is_html]
    for name, trick in tricks(prose, own_ham).items():
        verdicts = model.classify_many([message.parse(trick(spam)) for spam in spams])
        yield [name, f"{verdicts.count('spam') / len(spams):.1%}"]


def main() -> None:
    with workspace("tasks", "samples") as folder:
        speech = (folder / "samples/texts/state-of-the-union-1997.txt").read_text("utf-8")
        hosted = hosted_corpus(folder / "tasks")
        print_table(["Trick", "Spam caught"], caught(hosted / "train", hosted / "test", speech))
        print_table(["Task", "Spams", *disguises([], [])], rows(folder / "tasks", speech.split()))


if __name__ == "__main__":
    main()
