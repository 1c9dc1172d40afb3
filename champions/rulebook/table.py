"""Few rules that together say what was done on each kind of input."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from .steps import Place, Steps

_MOST_RULES, _MOST_CONDITIONS, _MOST_CHOICES = 10, 3, 3

# The inputs of a step, as text.
Case = tuple[str, ...]
# Some of a case's inputs, each with its place.
Conditions = tuple[tuple[int, str], ...]


class Rule(NamedTuple):
    """`state` is the state in which it holds, or the memory that it is about, or empty.

    `mistakes` counts the episodes that go wrong under it. `place` is such a step, or else its first use.
    """

    state: str
    when: str
    then: str
    mistakes: int = 0
    place: Place = Place(0, 0)

    def __str__(self) -> str:
        rule = f"{self.when} → {self.then}" if self.then else self.when
        return f"{self.state}:  {rule}" if self.state else rule


class Line(NamedTuple):
    when: str
    then: str
    cases: list[Case]


def rule_at(steps: Steps, rows: Iterable[int], state: str, when: str, then: str, *, judged: bool = True) -> Rule:
    """The rule that fires on these rows. One that is not `judged` makes no mistake itself."""
    rows = sorted(rows)
    wrong = [row for row in rows if judged and row in steps.blamed]
    return Rule(state, when, then, len(wrong), steps.places[(wrong or rows)[0]])


def either(choices: Iterable[str]) -> str:
    distinct = sorted(set(choices))
    text = " or ".join(distinct[:_MOST_CHOICES])
    return f"{text} …" if len(distinct) > _MOST_CHOICES else text


def table(names: Sequence[str], outcomes: Mapping[Case, str]) -> list[Line]:
    """Each case is in one line. The outcome that needs the most lines comes last, as "otherwise"."""
    if len(set(outcomes.values())) == 1 and (len(outcomes) > 1 or not names):
        return [Line("always", next(iter(outcomes.values())), list(outcomes))]
    by_outcome = _lines_by_outcome(names, outcomes)
    usual = max(by_outcome.values(), key=len)
    others = [line for lines in by_outcome.values() if lines is not usual for line in lines]
    shown, hidden = others[:_MOST_RULES], others[_MOST_RULES:]
    if hidden:
        shown.append(_merged(hidden, f"{len(hidden)} more rules", "…"))
    last = _merged(usual, "otherwise", usual[0].then) if len(usual) > 1 else usual[0]
    return [*shown, last]


def _merged(lines: list[Line], when: str, then: str) -> Line:
    return Line(when, then, [case for line in lines for case in line.cases])


def _lines_by_outcome(names: Sequence[str], outcomes: Mapping[Case, str]) -> dict[str, list[Line]]:
    """Few lines with few conditions, each true of every case that it matches, in any order."""
    matches = _matches(len(names), outcomes)
    simplest_first = sorted(matches, key=lambda conditions: (len(conditions), -len(matches[conditions]), conditions))
    lines: dict[str, list[Line]] = defaultdict(list)
    left = set(outcomes)
    for conditions in simplest_first:
        new = [case for case in matches[conditions] if case in left]
        if new and len({outcomes[case] for case in matches[conditions]}) == 1:
            left.difference_update(new)
            when = " and ".join(f"{names[index]} = {value}" for index, value in conditions)
            lines[outcomes[new[0]]].append(Line(when, outcomes[new[0]], new))
    return lines


def _matches(inputs: int, cases: Iterable[Case]) -> dict[Conditions, list[Case]]:
    """The cases that meet each short set of conditions, and each full one."""
    most = _MOST_CONDITIONS if inputs < 6 else 1
    sizes = {*range(1, min(most, inputs) + 1), inputs}
    matches: dict[Conditions, list[Case]] = defaultdict(list)
    for case in cases:
        for size in sizes:
            for conditions in combinations(enumerate(case), size):
                matches[conditions].append(case)
    return matches
