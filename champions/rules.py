"""What a champion does, as a small table or state diagram, read off the steps that it takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from memgp.engine.objectives import objective_for
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.batch import LOG_READ, batch_of
from memgp.engine.runtime.execution import affordable, evaluate, record
from memgp.engine.runtime.program import Program
from memgp.tasks import Task
from memgp.tasks.teacher import ACTIONS

from .champion import Champion

_MOST_STATES, _MOST_RULES, _MOST_CONDITIONS = 8, 10, 3

# The inputs of a step, as text.
Case = tuple[str, ...]
# Each thing that was done, with the states that followed.
Deeds = dict[str, set[str]]
# Some of a case's inputs, each with its place.
Conditions = tuple[tuple[int, str], ...]


class Rule(NamedTuple):
    """`state` is empty when the rule holds in any state."""

    state: str
    when: str
    then: str

    def __str__(self) -> str:
        rule = f"{self.when} → {self.then}"
        return f"{self.state}:  {rule}" if self.state else rule


def rules(champion: Champion) -> list[Rule]:
    """The rules that describe 100 episodes of the champion's task. A forecast has none."""
    if objective_for(champion.task).continuous:
        return []
    steps = _Steps(champion.agent.compile(champion.task).pruned(), champion.task)
    if len(steps.seen) <= _MOST_STATES:
        return steps.rules_by_state()
    return [*steps.rules_for_any_state(), steps.note_on_states()]


class _Steps:
    """`seen` holds what the agent did, by state and then by inputs."""

    def __init__(self, program: Program, task: Task) -> None:
        self._program, self._task = program, task
        episodes = list(task.episodes(affordable(task, 100, 20_000)))
        read = record(program, batch_of(task, episodes))[0][:, LOG_READ:]
        actions, results = evaluate(program, read, program.result_taps)
        inputs, live = len(program.inputs), program.live_registers()
        self._states = read[:, inputs:]
        self._live_states = [index for index in range(len(program.states)) if inputs + index in live]
        self.seen: dict[str, dict[Case, Deeds]] = defaultdict(dict)
        for row, action, (output, *after) in zip(read.tolist(), actions.tolist(), results.tolist(), strict=True):
            done = ACTIONS[action] if program.layout.bid_list else f"output {number(output)}"
            case = tuple(map(self._input_text, row[:inputs]))
            deeds = self.seen[self._state_text(row[inputs:])].setdefault(case, {})
            deeds.setdefault(done, set()).add(self._state_text(after))

    def _state_text(self, values: Sequence[float]) -> str:
        return ", ".join(f"{self._program.states[index]} = {number(values[index], 6)}" for index in self._live_states)

    def _input_text(self, value: float) -> str:
        return "noise" if self._task.noise_bound and 0 < abs(value) < 1 else number(value)

    def rules_by_state(self) -> list[Rule]:
        found = []
        for state, cases in self.seen.items():
            outcomes = {case: _outcome(deeds, state) for case, deeds in cases.items()}
            found += [Rule(state, when, then) for when, then in _table(self._program.inputs, outcomes)]
        return found

    def rules_for_any_state(self) -> list[Rule]:
        merged: dict[Case, set[str]] = defaultdict(set)
        for cases in self.seen.values():
            for case, deeds in cases.items():
                merged[case].update(deeds)
        outcomes = {}
        for case, done in merged.items():
            outcomes[case] = f"{_either(done)}, by the state" if len(done) > 1 else _either(done)
        return [Rule("", when, then) for when, then in _table(self._program.inputs, outcomes)]

    def note_on_states(self) -> Rule:
        text = f"{len(self.seen):,} states seen"
        if len(self._live_states) == 1:
            (index,) = self._live_states
            values = self._states[:, index]
            text += f", {self._program.states[index]} from {number(values.min())} to {number(values.max())}"
        return Rule("", text, "too many to draw")


def _either(choices: set[str]) -> str:
    text = " or ".join(sorted(choices)[:3])
    return f"{text} …" if len(choices) > 3 else text


def _outcome(deeds: Deeds, state: str) -> str:
    choices = set()
    for done, next_states in deeds.items():
        choices |= {done if after == state else f"{done}, then {after}" for after in next_states}
    return _either(choices)


def _table(names: Sequence[str], outcomes: Mapping[Case, str]) -> list[tuple[str, str]]:
    """Rows of when and then. The outcome that needs the most rules comes last, as "otherwise"."""
    whens = _whens_by_outcome(names, outcomes)
    usual = max(whens, key=lambda outcome: len(whens[outcome]))
    if len(outcomes) > 1 and len(whens) == 1:
        return [("always", usual)]
    others = [(when, outcome) for outcome in whens if outcome != usual for when in whens[outcome]]
    rows = others[:_MOST_RULES]
    if len(others) > _MOST_RULES:
        rows.append((f"{len(others) - _MOST_RULES} more rules", "…"))
    last = "otherwise" if len(whens[usual]) > 1 else whens[usual][0]
    return [*rows, (last, usual)]


def _whens_by_outcome(names: Sequence[str], outcomes: Mapping[Case, str]) -> dict[str, list[str]]:
    """Few rules with few conditions, each true of every case that it matches, in any order."""
    matches = _matches(len(names), outcomes)
    simplest_first = sorted(matches, key=lambda conditions: (len(conditions), -len(matches[conditions]), conditions))
    whens: dict[str, list[str]] = defaultdict(list)
    left = set(outcomes)
    for conditions in simplest_first:
        cases = matches[conditions]
        if left.intersection(cases) and len({outcomes[case] for case in cases}) == 1:
            left.difference_update(cases)
            whens[outcomes[cases[0]]].append(" and ".join(f"{names[index]} = {value}" for index, value in conditions))
    return whens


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
