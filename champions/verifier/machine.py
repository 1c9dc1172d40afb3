"""The two sides that the verifier explores together: the agent's states and the task's places."""

from collections.abc import Hashable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.execution import evaluate
from memgp.engine.runtime.program import Program
from memgp.tasks import Task
from memgp.tasks.episode import Move

Inputs = tuple[float, ...]
START = 0


class OverBudget(Exception):
    """The exploration met more states, or took more steps, than it was given."""


class Response(NamedTuple):
    action: int
    output: float
    state: int


class Machine:
    """A program as a state machine. States are numbered, and are the same only if their bits are."""

    def __init__(self, program: Program, most_states: int) -> None:
        self._program, self.most_states = program, most_states
        self._taps = np.array(program.result_taps)
        start = np.zeros(len(program.states))
        self._states = [start.tolist()]
        self._numbers = {start.tobytes(): START}
        self._known: dict[tuple[int, Inputs], Response] = {}

    @property
    def states(self) -> int:
        return len(self._states)

    def respond(self, state: int, rows: Sequence[Inputs]) -> list[Response]:
        known = self._known
        if new := [row for row in rows if (state, row) not in known]:
            actions, results = evaluate(
                self._program, np.array([[*row, *self._states[state]] for row in new]), self._taps
            )
            for row, action, result in zip(new, actions.tolist(), results, strict=True):
                number = self._numbers.setdefault(result[1:].tobytes(), len(self._states))
                if number == len(self._states):
                    self._states.append(result[1:].tolist())
                known[state, row] = Response(action, float(result[0]), number)
            if len(self._states) > self.most_states:
                raise OverBudget
        return [known[state, row] for row in rows]


class Automaton:
    """A task's moves, with a budget for how many may be taken. Ask `trust.py` first whether they count."""

    def __init__(self, task: Task, most_steps: int) -> None:
        self._task, self._steps_left = task, most_steps
        self._known: dict[tuple[Hashable, int | None], list[Move]] = {}

    def moves(self, place: Hashable, size: int | None = None) -> list[Move]:
        if (place, size) not in self._known:
            self._known[place, size] = list(islice(self._task.moves(place, size), self._steps_left + 1))
        moves = self._known[place, size]
        self._steps_left -= len(moves)
        if self._steps_left < 0:
            raise OverBudget
        return moves
