"""The agent's side of an exploration: its states, and its response in each."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from memgp.engine.memories.memory import Store
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.execution import evaluate
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import Program
from memgp.tasks import Action
from memgp.tasks.episode import Floats

from .effort import OverBudget

Inputs = tuple[float, ...]
START = 0
# A memory that only grows makes each state dearer than the last, so items have a budget too.
_ITEMS_FOR_EACH_STATE = 30


class Response(NamedTuple):
    action: int
    output: float
    state: int


class StateSpace(Protocol):
    """An agent as a state machine. States are numbered as they are met, from START. The list is no part of them."""

    layout: Layout
    most_states: int

    @property
    def states(self) -> int:
        """How many have been met."""

    def respond(self, state: int, rows: Sequence[Inputs]) -> list[Response]:
        """For each row of the task's inputs and the list's ends. Raises OverBudget past `most_states`."""


class RegisterStates:
    """For an agent whose state is all in the registers that it reads. States are the same only if their bits are."""

    def __init__(self, program: Program, most_states: int) -> None:
        self._program, self.most_states = program, most_states
        self.layout = program.layout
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
            read = np.array([[*row, *self._states[state]] for row in new])
            actions, results = evaluate(self._program, read, self._taps)
            for row, action, result in zip(new, actions.tolist(), results, strict=True):
                known[state, row] = Response(action, float(result[0]), self._number_of(result[1:]))
            if len(self._states) > self.most_states:
                raise OverBudget
        return [known[state, row] for row in rows]

    def _number_of(self, values: Floats) -> int:
        number = self._numbers.setdefault(values.tobytes(), len(self._states))
        if number == len(self._states):
            self._states.append(values.tolist())
        return number


class StoreStates:
    """For an agent that chose its memories. A state is all that they hold."""

    def __init__(self, program: Program, most_states: int) -> None:
        self._run, self.most_states = PlainRun(program), most_states
        self.layout = program.layout
        self._states: list[list[Store]] = []
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[tuple[int, Inputs], Response] = {}
        self._items = 0
        self._number_of(self._run.stores)

    @property
    def states(self) -> int:
        return len(self._states)

    def respond(self, state: int, rows: Sequence[Inputs]) -> list[Response]:
        run, known = self._run, self._known
        for row in rows:
            if (state, row) not in known:
                run.stores = [store.copy() for store in self._states[state]]
                output = run.step(row)[0] or 0.0
                known[state, row] = Response(Action.NO_OP, output, self._number_of(run.stores))
                if self.states > self.most_states or self._items > _ITEMS_FOR_EACH_STATE * self.most_states:
                    raise OverBudget
        return [known[state, row] for row in rows]

    def _number_of(self, stores: list[Store]) -> int:
        number = self._numbers.setdefault(tuple([store.state_key() for store in stores]), len(self._states))
        if number == len(self._states):
            self._states.append(stores)
            self._items += sum(map(len, stores))
        return number


def state_space(program: Program, most_states: int) -> StateSpace:
    """The state space that suits the program's memories."""
    return StoreStates(program, most_states) if program.layout.chosen else RegisterStates(program, most_states)
