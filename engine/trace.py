"""One episode, step by step: all that an agent read, bid, did and stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from memgp.tasks import Action, Episode, InputError, Task
from memgp.tasks.episode import Floats, Ints
from memgp.tasks.memory import ACTIONS

from .batch import LOG_ACTION, LOG_ANSWER, LOG_READ, batch_of
from .execution import evaluate, record
from .program import ABSENT, OUTPUT_TAP, STATE_TAP, Program

_MAX_LOGGED_VALUES = 50_000_000


@dataclass(frozen=True)
class Moment:
    """One step of a trace. `inputs` is all that the agent read, and `memory` is the list afterwards.

    A role that the agent lacks bids None. A task without a list has no bids and no actions.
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


class Trace:
    """A sequence of Moments, which runs to the episode's end, mistakes or not."""

    def __init__(self, program: Program, task: Task, episode: Episode) -> None:
        if len(episode) * program.width > _MAX_LOGGED_VALUES:
            raise InputError("the episode is too long to trace for an agent of this size. Use a shorter one.")
        self.program, self.task, self.episode = program, task, episode
        log, self.wrong = record(program, batch_of(task, [episode]))
        self.actions: Ints = log[:, LOG_ACTION].astype(np.int64)
        self.answers: Floats = log[:, LOG_ANSWER]
        self.read: Floats = log[:, LOG_READ:]
        self.mistakes: list[int] = np.flatnonzero(self.wrong).tolist()

    @property
    def input_names(self) -> tuple[str, ...]:
        return (*self.program.inputs, *self.program.states)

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
        listed, wanted = self.task.uses_list, float(self.episode.answers[step])
        answer = float(self.answers[step])
        return Moment(
            step=step,
            inputs=self.read[step].tolist(),
            bids=self.bids(step) if listed else [],
            action=ACTIONS[self.actions[step]] if listed else None,
            expected=ACTIONS[self.episode.actions[step]] if listed else None,
            answer=None if listed and np.isnan(answer) else answer,
            expected_answer=None if np.isnan(wanted) else wanted,
            mistake=bool(self.wrong[step]),
            memory=self.memory(step),
            state=self.states[step].tolist(),
        )

    @cached_property
    def _tapped(self) -> Floats:
        return evaluate(self.program, self.read, self.program.taps)[1]

    @property
    def states(self) -> Floats:
        """The state after each step."""
        return self._tapped[:, STATE_TAP:]

    def bids(self, step: int) -> list[float | None]:
        bids = zip(self.program.taps[:OUTPUT_TAP], self._tapped[step].tolist(), strict=False)
        return [None if tap == ABSENT else bid for tap, bid in bids]

    def line_values(self, step: int) -> list[float]:
        """The value of each line of the agent's listing at this step."""
        values: list[float] = evaluate(self.program, self.read[step : step + 1], self.program.shown)[1][0].tolist()
        return values

    @cached_property
    def _chain(self) -> tuple[list[int], list[int], list[int]]:
        """Every state of the list in linear space: its size and tail after each step, and each item's elder."""
        sizes, tails, elders = [], [], []
        size, tail = 0, -1
        for step, action in enumerate(self.actions.tolist()):
            elders.append(tail)
            if action == Action.PUSH:
                size, tail = size + 1, step
            elif size and action != Action.NO_OP:
                size, tail = size - 1, elders[tail] if action == Action.POP_TAIL else tail
            sizes.append(size)
            tails.append(tail)
        return sizes, tails, elders

    @property
    def sizes(self) -> list[int]:
        """The list's size after each step."""
        return self._chain[0]

    def memory(self, step: int) -> list[float]:
        """The list after this step, head first."""
        sizes, tails, elders = self._chain
        pushed, at = [], tails[step]
        for _ in range(sizes[step]):
            pushed.append(at)
            at = elders[at]
        items: list[float] = self.episode.items[pushed[::-1]].tolist()
        return items

    def popped(self, step: int) -> float | None:
        before = self.memory(step - 1) if step else []
        if len(before) <= self.sizes[step]:
            return None
        return before[0 if self.actions[step] == Action.POP_HEAD else -1]
