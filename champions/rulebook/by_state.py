"""The rules of an agent with a list or a state: what it does in each state, on each kind of input."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from memgp.engine.runtime.agent import number
from memgp.engine.runtime.execution import evaluate
from memgp.tasks.teacher import ACTIONS

from .steps import Steps
from .table import Case, Rule, either, rule_at, table

_MOST_STATES = 8


class StateRules:
    def __init__(self, steps: Steps) -> None:
        self._steps, program = steps, steps.program
        inputs, live = len(program.inputs), program.live_registers()
        self._live_states = [index for index in range(len(program.states)) if inputs + index in live]
        actions, results = evaluate(program, steps.read, program.result_taps)
        if program.layout.bid_list:
            self._done = [ACTIONS[action] for action in actions.tolist()]
        else:
            self._done = [f"output {number(output)}" for output in results[:, 0].tolist()]
        self._cases = [tuple(map(self._input_text, values)) for values in steps.read[:, :inputs].tolist()]
        self._before = [self._state_parts(values) for values in steps.read[:, inputs:].tolist()]
        self._after = [self._state_parts(values) for values in results[:, 1:].tolist()]
        self._rows_by_state: dict[str, list[int]] = defaultdict(list)
        for row, state in enumerate(self._before):
            self._rows_by_state[", ".join(state)].append(row)

    def rules(self) -> list[Rule]:
        if len(self._rows_by_state) > _MOST_STATES:
            return self._rules("", range(len(self._cases)), self._deeds)
        by_state = self._rows_by_state.items()
        return [rule for state, rows in by_state for rule in self._rules(state, rows, self._deeds_and_states)]

    def note(self) -> str:
        if len(self._rows_by_state) <= _MOST_STATES:
            return ""
        text, program = f"{len(self._rows_by_state):,} states were seen", self._steps.program
        if len(self._live_states) == 1:
            (index,) = self._live_states
            values = self._steps.read[:, len(program.inputs) + index]
            text += f", with {program.states[index]} from {number(values.min())} to {number(values.max())}"
        return f"{text}. That is too many to draw, so these rules go by the inputs alone."

    def _rules(self, state: str, rows: Sequence[int], outcome: Callable[[list[int]], str]) -> list[Rule]:
        by_case: dict[Case, list[int]] = defaultdict(list)
        for row in rows:
            by_case[self._cases[row]].append(row)
        lines = table(self._steps.program.inputs, {case: outcome(alike) for case, alike in by_case.items()})
        return [
            rule_at(self._steps, (row for case in line.cases for row in by_case[case]), state, line.when, line.then)
            for line in lines
        ]

    def _deeds(self, rows: list[int]) -> str:
        done = {self._done[row] for row in rows}
        return f"{either(done)}, by the state" if len(done) > 1 else either(done)

    def _deeds_and_states(self, rows: list[int]) -> str:
        return either(map(self._deed_and_state, rows))

    def _deed_and_state(self, row: int) -> str:
        changed = ", ".join(part for part in self._after[row] if part not in self._before[row])
        return f"{self._done[row]}, then {changed}" if changed else self._done[row]

    def _state_parts(self, values: Sequence[float]) -> list[str]:
        names = self._steps.program.states
        return [f"{names[index]} = {number(values[index], 6)}" for index in self._live_states]

    def _input_text(self, value: float) -> str:
        return "noise" if self._steps.task.noise_bound and 0 < abs(value) < 1 else number(value)
