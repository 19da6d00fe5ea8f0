"""The lab's text generator: continue from a random occurrence of the last k tokens."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from random import Random

import numpy as np

from classifier.errors import IllegalArgumentException
from classifier.generator.index import END, Index
from classifier.generator.styles import STYLES, clean

# Far past the k at which any sample is copied word for word.
MAX_K = 1000
# In words or letters: ten novels, and some seconds' work.
MAX_LENGTH = 1_000_000
# Twenty for each token of the longest text. Only a sample with huge words comes near it.
MAX_CHARACTERS = 20 * MAX_LENGTH


class TextGenerator:
    """Writes text that resembles its samples. Its tokens are words or letters, by `style`."""

    def __init__(self, samples: str | Iterable[str], style: str = "word") -> None:
        """Raises IllegalArgumentException on an unknown style, or samples with no token."""
        if style not in STYLES:
            raise IllegalArgumentException(f"no style {style!r}; choose {' or '.join(STYLES)}")
        self._style = STYLES[style]
        numbers = defaultdict(count(END + 1).__next__, {"": END})
        parts = (
            chain(self._style.split(clean(sample)), [""])
            for sample in ([samples] if isinstance(samples, str) else samples)
        )
        text = np.fromiter(map(numbers.__getitem__, chain([""], *parts)), np.uint32)
        if len(numbers) == 1:
            raise IllegalArgumentException(f"the sample holds no {style}s; give it some text")
        self._numbers = dict(numbers)
        self._spellings = list(numbers)
        self._index = Index(text)

    def generate(self, k: int = 2, length: int | None = None, seed: int | None = None) -> str:
        """`tokens`, as text."""
        return self.join(self.tokens(k, length, seed))

    def tokens(
        self,
        k: int = 2,
        length: int | None = None,
        seed: int | None = None,
        max_characters: int = MAX_CHARACTERS,
    ) -> list[str]:
        """`length` tokens (a paragraph by default), each chosen by the `k` before it.

        The same seed gives the same tokens. Raises IllegalArgumentException past the limits.
        """
        length = self._style.usual_length if length is None else length
        check_range("k", k, 0, MAX_K)
        check_range("the length", length, 1, MAX_LENGTH)
        chance, draw = Random(seed), self._index.draw
        output: list[int] = []
        context = 0
        for done in range(length):
            # Backing off ends at the empty context, which any token follows: a fresh start.
            while (found := draw(output[done - context :], chance, continued=True)) is None:
                context -= 1
            output.append(self._index.text[found])
            # No longer context can occur, or this step would have used a longer one too.
            context = min(context + 1, k)
        tokens = [self._spellings[number] for number in output]
        _check_size(tokens, max_characters)
        return tokens

    def join(self, tokens: Sequence[str]) -> str:
        """The tokens as text."""
        return self._style.join(tokens)

    def longest_copy(self, tokens: Sequence[str]) -> slice:
        """Where in these generated tokens the longest run lies that one sample holds too."""
        try:
            output = [self._numbers[token] for token in tokens]
        except KeyError as error:
            raise IllegalArgumentException(f"no sample holds the token {error}") from error
        chance, text = Random(0), self._index.text
        longest, start, end = slice(0, 0), 0, 1
        # Slide a window that is one token longer than the longest run so far.
        while end <= len(output):
            found = self._index.draw(output[start:end], chance, continued=False)
            if found is None:
                start += 1
            else:
                while end < len(output) and output[end] == text[found]:
                    end, found = end + 1, found + 1
                longest = slice(start, end)
            end += 1
        return longest


def _check_size(tokens: list[str], max_characters: int) -> None:
    """The list is small, since its tokens are shared. Joined, it could take gigabytes."""
    if sum(map(len, tokens)) > max_characters:
        raise IllegalArgumentException(
            f"the text would pass {max_characters:,} characters, since a sample has a word of "
            f"{max(map(len, tokens)):,} letters; choose the letter style, or a shorter length"
        )


def check_range(name: str, value: int, lowest: int, highest: int) -> None:
    """Raise IllegalArgumentException unless the value lies between the two."""
    if not lowest <= value <= highest:
        raise IllegalArgumentException(f"{name} must be from {lowest:,} to {highest:,}")
