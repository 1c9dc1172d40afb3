"""What a champion does, as a small table or state diagram, read off the steps that it takes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.agent import number
from memgp.engine.runtime.batch import LOG_READ, batch_of
from memgp.engine.runtime.execution import affordable, evaluate, record
from memgp.tasks.series.forecast import Forecast
from memgp.tasks.teacher import ACTIONS

from .champion import Champion

_MOST_STATES, _MOST_RULES, _MOST_CONDITIONS = 8, 10, 3

Case = tuple[str, ...]


class Rule(NamedTuple):
    """`state` is empty when the rule holds in any state."""

    state: str
    when: str
    then: str

    def __str__(self) -> str:
        return f"{f'{self.state}:  ' if self.state else ''}{self.when} → {self.then}"


def policy(champion: Champion) -> list[Rule]:
    """The rules that describe 100 episodes of the champion's task. A forecast has none."""
    task, program = champion.task, champion.agent.compile(champion.task).pruned()
    if isinstance(task, Forecast):
        return []
    log = record(program, batch_of(task, list(task.episodes(affordable(task, 100, 20_000)))))[0]
    read = log[:, LOG_READ:]
    actions, results = evaluate(program, read, program.result_taps)
    inputs, live = len(program.inputs), program.live_registers()
    moving = [index for index in range(len(program.states)) if inputs + index in live]

    def state(values: Sequence[float]) -> str:
        return ", ".join(f"{program.states[index]} = {number(values[index], 6)}" for index in moving)

    def value(x: float) -> str:
        return "noise" if task.noise_bound and 0 < abs(x) < 1 else number(x)

    # By state, then by inputs: each thing that was done, with the states that followed.
    seen: dict[str, dict[Case, dict[str, set[str]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    for row, action, (output, *after) in zip(read.tolist(), actions.tolist(), results.tolist(), strict=True):
        done = ACTIONS[action] if task.uses_list else f"output {number(output)}"
        seen[state(row[inputs:])][tuple(map(value, row[:inputs]))][done].add(state(after))
    if len(seen) <= _MOST_STATES:
        return [
            Rule(name, when, then)
            for name, cases in seen.items()
            for when, then in _rules(program.inputs, {case: _outcome(done, name) for case, done in cases.items()})
        ]
    # Too many states to draw, so say what is done on each input, whatever the state.
    merged: dict[Case, set[str]] = defaultdict(set)
    for cases in seen.values():
        for case, done_here in cases.items():
            merged[case] |= done_here.keys()
    outcomes = {case: _either(done) + ", by the state" * (len(done) > 1) for case, done in merged.items()}
    rules = [Rule("", when, then) for when, then in _rules(program.inputs, outcomes)]
    low, high = np.min(read[:, inputs + moving[0]]), np.max(read[:, inputs + moving[0]])
    spread = f", {program.states[moving[0]]} from {number(low)} to {number(high)}" * (len(moving) == 1)
    return [*rules, Rule("", f"{len(seen):,} states seen{spread}", "too many to draw")]


def _either(choices: set[str]) -> str:
    return " or ".join(sorted(choices)[:3]) + " …" * (len(choices) > 3)


def _outcome(done: Mapping[str, set[str]], state: str) -> str:
    return _either(
        {action + f", then {after}" * (after != state) for action, states in done.items() for after in states}
    )


def _rules(names: Sequence[str], outcomes: Mapping[Case, str]) -> list[tuple[str, str]]:
    """Few rules with few conditions, each true of every case that it matches, in any order."""
    covers: dict[tuple[tuple[int, str], ...], list[Case]] = defaultdict(list)
    sizes = [size for size in range(1, len(names) + 1) if size <= (_MOST_CONDITIONS if len(names) < 6 else 1)]
    for case in outcomes:
        for size in {*sizes, len(names)}:
            for conditions in combinations(enumerate(case), size):
                covers[conditions].append(case)
    rules: dict[str, list[str]] = defaultdict(list)
    left = set(outcomes)
    for conditions in sorted(covers, key=lambda conditions: (len(conditions), -len(covers[conditions]), conditions)):
        cases = covers[conditions]
        if left.intersection(cases) and len({outcomes[case] for case in cases}) == 1:
            left.difference_update(cases)
            rules[outcomes[cases[0]]].append(" and ".join(f"{names[index]} = {value}" for index, value in conditions))
    if len(outcomes) > 1 and len(rules) == 1:
        return [("always", next(iter(rules)))]
    usual = max(rules, key=lambda outcome: len(rules[outcome]))
    last = [("otherwise", usual)] if len(rules[usual]) > 1 else [(rules[usual][0], usual)]
    listed = [(when, outcome) for outcome, whens in rules.items() if outcome != usual for when in whens]
    hidden = [(f"{len(listed) - _MOST_RULES} more rules", "…")] if len(listed) > _MOST_RULES else []
    return [*listed[:_MOST_RULES], *hidden, *last]
