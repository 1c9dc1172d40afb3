"""One episode, step by step: all that an agent read, bid, did and stored."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

from memgp.tasks import Episode, InputError, Task
from memgp.tasks.episode import Floats, Ints
from memgp.tasks.teacher import ACTIONS

from ..memories.memory import Item, Store
from .batch import LOG_ACTION, LOG_ANSWER, LOG_READ, batch_of
from .execution import Marks, evaluate, record
from .history import History, replay_of_roles
from .names import names_of
from .plain import Worked, compute_from, work_out
from .program import ABSENT, Program
from .recording import record_rules
from .rule_program import RuleProgram

_MAX_LOGGED_VALUES = 50_000_000


@dataclass(frozen=True)
class Moment:
    """One step of a trace. `inputs` is all that the agent read, and `memory` is the list afterwards.

    A role that the agent lacks bids None. A task without a list has no bids and no actions.
    A name stands as its code. `memories` has what each memory holds afterwards, by its name.
    In an environment, `action` is what it did there.
    """

    step: int
    inputs: list[float]
    bids: list[float | None]
    action: str | None
    expected: str | None
    answer: float | None
    expected_answer: float | None
    mistake: bool
    memory: list[float]
    state: list[float]
    memories: dict[str, list[Item]] = field(default_factory=dict)
    reward: float | None = None


class Trace:
    """A sequence of Moments, which runs to the episode's end, mistakes or not."""

    def __init__(self, program: Program, task: Task, episode: Episode) -> None:
        if len(episode) * program.width > _MAX_LOGGED_VALUES:
            raise InputError("the episode is too long to trace for an agent of this size. Use a shorter one.")
        self.program, self.layout, self.task, self.episode = program, program.layout, task, episode
        self._last_worked: tuple[int, Worked] | None = None
        log, self.wrong = self._record()
        self.actions: Ints = log[:, LOG_ACTION].astype(np.int64)
        self.answers: Floats = log[:, LOG_ANSWER]
        self.read: Floats = log[:, LOG_READ : LOG_READ + program.width]
        self._logged_roles: Floats = log[:, LOG_READ + program.width :]
        self.mistakes: list[int] = np.flatnonzero(self.wrong).tolist()

    def _record(self) -> tuple[Floats, Marks]:
        if not isinstance(self.program, RuleProgram):
            return record(self.program, batch_of(self.task, [self.episode]))
        log, self.histories = record_rules(self.program, self.episode.inputs)
        wanted = self.episode.all_answers
        given = log[:, LOG_READ + self.program.width :][:, : wanted.shape[1]]
        with np.errstate(all="ignore"):
            wrong = ~np.isnan(wanted) & ~(np.abs(given - wanted) <= self.task.tolerance)
        return log, wrong.sum(axis=1) > 0

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.layout.reads

    def __len__(self) -> int:
        return len(self.episode)

    def __iter__(self) -> Iterator[Moment]:
        return (self[step] for step in range(len(self)))

    @overload
    def __getitem__(self, step: int) -> Moment: ...

    @overload
    def __getitem__(self, step: slice) -> list[Moment]: ...

    def __getitem__(self, step: int | slice) -> Moment | list[Moment]:
        if isinstance(step, slice):
            return [self[index] for index in range(len(self))[step]]
        step = range(len(self))[step]
        listed, wanted = self.layout.bid_list is not None, float(self.episode.answers[step])
        answer, coded = float(self.answers[step]), names_of(self.layout.lexicon).coded
        return Moment(
            step=step,
            inputs=list(map(coded, self.read[step].tolist())),
            bids=self.bids(step),
            action=self.action(step),
            expected=ACTIONS[self.episode.actions[step]] if listed and self.episode.is_taught else None,
            answer=None if listed and np.isnan(answer) else answer,
            expected_answer=None if np.isnan(wanted) else wanted,
            mistake=bool(self.wrong[step]),
            memory=self.memory(step),
            state=list(map(coded, self.states[step].tolist())),
            memories={history.memory.name: self._coded(history.items(step)) for history in self.histories},
            reward=None if self.episode.rewards is None else float(self.episode.rewards[step]),
        )

    def _coded(self, items: list[Item]) -> list[Item]:
        if not (self.layout.lexicon and self.layout.lexicon.names):
            return items
        coded = names_of(self.layout.lexicon).coded
        return [item._replace(value=coded(item.value), key=item.key and coded(item.key)) for item in items]

    def action(self, step: int) -> str | None:
        if self.layout.bid_list:
            return ACTIONS[int(self.actions[step])]
        return self.task.show_action(self.role_values[step, : len(self.layout.outputs)].tolist())

    @cached_property
    def judged(self) -> NDArray[np.bool_]:
        """Which steps want an action or an answer. An episode may have none."""
        return np.full(len(self), True) if self.task.judges_actions else ~np.isnan(self.episode.answers)

    @cached_property
    def role_values(self) -> Floats:
        """A row for each step, and a column for each of the layout's roles."""
        if self._logged_roles.shape[1]:
            return self._logged_roles
        return evaluate(self.program, self.read, self.program.taps)[1]

    @cached_property
    def outputs(self) -> Floats:
        """A row for each step, and a column for each answer that the agent gives on a step."""
        count = len(self.layout.outputs)
        return self.role_values[:, :count] if count > 1 else self.answers[:, None]

    @cached_property
    def states(self) -> Floats:
        """The state after each step: a column for each of the program's `states`."""
        if self.layout.chosen:
            at_the_end = [value for history in self.histories for value in history.after(len(self) - 1).shown()]
            return np.vstack([self.read[1:, len(self.layout.inputs) :], at_the_end])
        return self.role_values[:, len(self.program.deciding_taps) :]

    def bids(self, step: int) -> list[float | None]:
        if not self.layout.bid_list:
            return []
        bids = zip(self.program.deciding_taps, self.role_values[step].tolist(), strict=False)
        return [None if tap == ABSENT else bid for tap, bid in bids]

    def line_values(self, step: int) -> list[float]:
        """The value of each line of the agent's listing at this step."""
        registers = self.registers(step)
        return [0.0 if register == ABSENT else registers[register] for register in self.program.shown]

    def registers(self, step: int) -> list[float]:
        """The value of every register of the program at this step."""
        if isinstance(self.program, RuleProgram):
            return self.worked(step).registers
        return compute_from(self.program, self.read[step].tolist())

    def worked(self, step: int) -> Worked:
        """This step in full, for an agent that chose its memories."""
        assert isinstance(self.program, RuleProgram)
        step = range(len(self))[step]
        if self._last_worked is None or self._last_worked[0] != step:
            stores = [history.after(step - 1).copy() for history in self.histories]
            self._last_worked = step, work_out(self.program, self.episode.inputs[step].tolist(), stores, step)
        return self._last_worked[1]

    def stores_after_rule(self, step: int, rule: int) -> list[Store]:
        """The memories part-way through a step of a program of rules."""
        assert isinstance(self.program, RuleProgram)
        done = max(at for at, number in enumerate(self.program.rule_numbers, 1) if number == rule)
        stores = [history.after(step - 1).copy() for history in self.histories]
        for store in stores:
            store.lost = None
        work_out(
            replace(self.program, instructions=self.program.instructions[:done]),
            self.episode.inputs[step].tolist(),
            stores,
            step,
        )
        return stores

    @cached_property
    def fired(self) -> list[list[int]]:
        """For each step of a program of rules, the places of those that had their effect."""
        assert isinstance(self.program, RuleProgram)
        stores = [memory.new_store() for memory in self.layout.memories]
        return [work_out(self.program, row, stores).fired for row in self.episode.inputs.tolist()]

    @cached_property
    def histories(self) -> list[History]:
        """One for each of the layout's memories."""
        histories = []
        for memory, places in zip(self.layout.memories, self.layout.tap_ranges, strict=True):
            present = [self.program.taps[place] != ABSENT for place in places]
            values = self.role_values[:, places.start : places.stop]
            histories.append(History(memory, len(self), replay_of_roles(values, present, self.episode.items)))
        return histories

    @property
    def sizes(self) -> list[int]:
        """The list's size after each step."""
        return self.histories[0].sizes if self.layout.bid_list else [0] * len(self)

    def memory(self, step: int) -> list[float]:
        """The list after this step, head first."""
        return [item.value for item in self.histories[0].items(step)] if self.layout.bid_list else []

    def popped(self, step: int) -> float | None:
        removed = self.histories[0].change(step).removed if self.layout.bid_list else []
        return removed[0].value if removed else None
