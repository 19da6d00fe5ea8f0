"""The grammar format: rules, their weighted choices, and the checks that they can be expanded."""

import re
from collections import defaultdict
from collections.abc import Iterator

from attrs import Factory, define, frozen

from classifier.errors import IllegalArgumentException
from classifier.generator.styles import clean

_NAME = r"[^\W\d][\w-]*"
_HEADING = re.compile(rf"({_NAME})\s*:(.*)")
_WEIGHT = re.compile(r"([-+]?[\d.,]+)\s*\*(?:\s+|$)")
_PIECE = re.compile(rf"\{{\s*({_NAME})(?:#([\w-]+))?\s*\}}|\\[n\\{{}}#*]|\{{\}}|[^\\{{}}]+|.")
_LITERALS = {"{}": "", r"\n": "\n"} | {"\\" + c: c for c in "\\{}#*"}


@frozen
class Slot:
    """`{rule}`, or `{rule#tag}` for a text that is chosen once. `{Rule}` gives it a capital."""

    rule: str
    tag: str | None
    capital: bool
    line: int


Choice = list[str | Slot]


@define
class Rule:
    """The texts that a name may stand for, with the running total of their weights."""

    line: int
    choices: list[Choice] = Factory(list)
    totals: list[float] = Factory(list)


def parse(text: str) -> dict[str, Rule]:
    """The rules by lower-cased name, in order. IllegalArgumentException names a bad line."""
    rules: dict[str, Rule] = {}
    rule = None
    for number, line in enumerate(clean(text).split("\n"), 1):
        if line.strip()[:1] in ("", "#"):
            continue
        if heading := _HEADING.fullmatch(line):
            name, line = heading[1].lower(), heading[2]
            if name in rules:
                raise _error(number, f"{name} is already defined on line {rules[name].line}")
            rule = rules[name] = Rule(number)
        elif rule is None or not line[0].isspace():
            raise _error(number, "expected 'name:', or an indented choice under one")
        if line.strip():
            _add_choice(rule, line.strip(), number)
    if not rules:
        raise IllegalArgumentException("line 1: there is no rule; begin one with 'name:'")
    _check_names(rules)
    _check_endings(rules)
    return rules


def _add_choice(rule: Rule, text: str, line: int) -> None:
    weight = 1.0
    if written := _WEIGHT.match(text):
        if not re.fullmatch(r"\d{0,9}\.?\d{1,9}", written[1]) or not float(written[1]):
            raise _error(line, f"a weight is a number above 0, like 3 or 0.5, not {written[1]}")
        weight, text = float(written[1]), text[written.end() :]
    rule.choices.append(list(_pieces(text, line)))
    rule.totals.append(weight + (rule.totals[-1] if rule.totals else 0))


def _pieces(text: str, line: int) -> Iterator[str | Slot]:
    for piece in _PIECE.finditer(text):
        if name := piece[1]:
            yield Slot(name.lower(), piece[2], name[0].isupper(), line)
        elif piece[0] in ("{", "}", "\\"):
            stray = piece[0]
            raise _error(line, f"stray {stray}; write {{name}} for a rule or \\{stray} for itself")
        else:
            yield _LITERALS.get(piece[0], piece[0])


def _slots(choice: Choice) -> list[Slot]:
    return [piece for piece in choice if isinstance(piece, Slot)]


def _check_names(rules: dict[str, Rule]) -> None:
    for name, rule in rules.items():
        if not rule.choices:
            raise _error(rule.line, f"{name} has no choices; indent one under it")
        for choice in rule.choices:
            for slot in _slots(choice):
                if slot.rule not in rules:
                    raise _error(slot.line, f"there is no rule {slot.rule}; add '{slot.rule}:'")


def _check_endings(rules: dict[str, Rule]) -> None:
    """A rule can end if one of its choices names only rules that can end."""
    waiting: defaultdict[str, list[tuple[str, set[str]]]] = defaultdict(list)
    ending = []
    for name, rule in rules.items():
        for choice in rule.choices:
            needs = {slot.rule for slot in _slots(choice)}
            for needed in needs:
                waiting[needed].append((name, needs))
            if not needs:
                ending.append(name)
    endless = dict(rules)
    while ending:
        ended = ending.pop()
        endless.pop(ended, None)
        for name, needs in waiting.pop(ended, []):
            needs.remove(ended)
            if not needs:
                ending.append(name)
    if endless:
        name = _in_a_loop(endless)
        raise _error(rules[name].line, f"{name} never ends; give it a choice that leads out")


def _in_a_loop(endless: dict[str, Rule]) -> str:
    """A rule that leads back to itself, which is the one to mend."""
    name, seen = next(iter(endless)), set()
    while name not in seen:
        seen.add(name)
        name = next(slot.rule for slot in _slots(endless[name].choices[0]) if slot.rule in endless)
    return name


def _error(line: int, problem: str) -> IllegalArgumentException:
    return IllegalArgumentException(f"line {line}: {problem}")
