"""Text from a weighted grammar, which can keep a name the same from title to conclusion."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random
from typing import Self

from attrs import frozen

from classifier import files
from classifier.errors import IllegalArgumentException
from classifier.generator import rules, samples
from classifier.generator.rules import Rule, Slot
from classifier.generator.styles import clean

#: The shipped grammar. Its rule `author` is there to be given.
PAPER = "sample:data/paper.grammar"
# The paper takes about 400 steps and 4,000 characters. Past these, a grammar has run away.
MAX_STEPS = 200_000
MAX_CHARACTERS = 10_000_000
# How often a tag draws again when another tag has its text. A rule may have too few texts.
REDRAWS = 30


class Grammar:
    """Rules in the format that docs/generator.md describes. The first one is the whole text."""

    def __init__(self, text: str, name: str = "the grammar") -> None:
        """Raises IllegalArgumentException, with `name` and the line, on a bad or endless rule."""
        self._name = name
        try:
            self._rules = rules.parse(text)
        except IllegalArgumentException as error:
            raise IllegalArgumentException(f"{name}, {error}") from error

    @classmethod
    def read(cls, path: files.PathLike = PAPER, encoding: str | None = None) -> Self:
        """The grammar in a file, by default the one that writes a paper."""
        return cls(samples.read(path, encoding), str(path))

    def generate(self, seed: int | None = None, given: Mapping[str, str] | None = None) -> str:
        """A random text, the same for the same seed. `given` puts plain text in place of rules.

        Raises IllegalArgumentException if the text grows without end, or a given rule is unknown.
        """
        used = dict(self._rules)
        for name, text in (given or {}).items():
            if name not in used:
                raise IllegalArgumentException(f"{self._name} has no rule {name} to put that in")
            used[name] = Rule(used[name].line, [[" ".join(clean(text).split())]], [1])
        return _Expansion(used, Random(seed), self._name).run()


@frozen
class _Filled:
    """Marks the end of a slot's text, which begins at `start` in the output."""

    slot: Slot
    start: int
    redraws: int


class _Expansion:
    """One run of a grammar. It keeps its own stack, since rules may nest to any depth."""

    def __init__(self, used: dict[str, Rule], chance: Random, name: str) -> None:
        self._rules, self._chance, self._name = used, chance, name
        self._kept: dict[tuple[str, str | None], str] = {}
        self._taken: defaultdict[str, set[str]] = defaultdict(set)
        self._output: list[str] = []
        self._to_do: list[str | Slot | _Filled] = []
        self._steps = self._characters = 0

    def run(self) -> str:
        self._current = next(iter(self._rules))
        self._choose(self._current)
        while self._to_do:
            match self._to_do.pop():
                case str(text):
                    self._write(text)
                case Slot() as slot:
                    self._open(slot, REDRAWS)
                case _Filled() as filled:  # pragma: no branch
                    self._close(filled)
        return "".join(self._output)

    def _open(self, slot: Slot, redraws: int) -> None:
        if (slot.rule, slot.tag) in self._kept:
            self._write(self._kept[slot.rule, slot.tag], slot.capital)
            return
        if slot.tag or slot.capital:
            self._to_do.append(_Filled(slot, len(self._output), redraws))
        self._choose(slot.rule)

    def _close(self, filled: _Filled) -> None:
        slot, text = filled.slot, "".join(self._output[filled.start :])
        del self._output[filled.start :]
        if slot.tag:
            if text in self._taken[slot.rule] and filled.redraws:
                self._open(slot, filled.redraws - 1)
                return
            text = self._kept.setdefault((slot.rule, slot.tag), text)
            self._taken[slot.rule].add(text)
        self._write(text, slot.capital)

    def _choose(self, name: str) -> None:
        self._current, rule = name, self._rules[name]
        (choice,) = self._chance.choices(rule.choices, cum_weights=rule.totals)
        self._to_do += reversed(choice)
        self._steps += len(choice)
        self._check_size()

    def _write(self, text: str, capital: bool = False) -> None:
        self._output.append(text[:1].title() + text[1:] if capital else text)
        self._characters += len(text)
        self._check_size()

    def _check_size(self) -> None:
        if self._steps > MAX_STEPS or self._characters > MAX_CHARACTERS:
            raise IllegalArgumentException(
                f"{self._name}, line {self._rules[self._current].line}: the text keeps growing "
                f"around {self._current}; give more weight to the choices that end"
            )
