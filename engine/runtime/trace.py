"""One episode, step by step: all that an agent read, bid, did and stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from memgp.tasks import Episode, InputError, Task
from memgp.tasks.episode import Floats, Ints
from memgp.tasks.teacher import ACTIONS

from .batch import LOG_ACTION, LOG_ANSWER, LOG_READ, batch_of
from .execution import evaluate, record
from .history import History
from .program import ABSENT, Program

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
        self.program, self.layout, self.task, self.episode = program, program.layout, task, episode
        log, self.wrong = record(program, batch_of(task, [episode]))
        self.actions: Ints = log[:, LOG_ACTION].astype(np.int64)
        self.answers: Floats = log[:, LOG_ANSWER]
        self.read: Floats = log[:, LOG_READ:]
        self.mistakes: list[int] = np.flatnonzero(self.wrong).tolist()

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
        answer = float(self.answers[step])
        return Moment(
            step=step,
            inputs=self.read[step].tolist(),
            bids=self.bids(step),
            action=ACTIONS[self.actions[step]] if listed else None,
            expected=ACTIONS[self.episode.actions[step]] if listed else None,
            answer=None if listed and np.isnan(answer) else answer,
            expected_answer=None if np.isnan(wanted) else wanted,
            mistake=bool(self.wrong[step]),
            memory=self.memory(step),
            state=self.states[step].tolist(),
        )

    @cached_property
    def role_values(self) -> Floats:
        """A row for each step, and a column for each of the layout's roles."""
        return evaluate(self.program, self.read, self.program.taps)[1]

    @property
    def states(self) -> Floats:
        """The state after each step."""
        return self.role_values[:, len(self.program.deciding_taps) :]

    def bids(self, step: int) -> list[float | None]:
        if not self.layout.bid_list:
            return []
        bids = zip(self.program.deciding_taps, self.role_values[step].tolist(), strict=False)
        return [None if tap == ABSENT else bid for tap, bid in bids]

    def line_values(self, step: int) -> list[float]:
        """The value of each line of the agent's listing at this step."""
        values: list[float] = evaluate(self.program, self.read[step : step + 1], self.program.shown)[1][0].tolist()
        return values

    @cached_property
    def histories(self) -> list[History]:
        """One for each of the layout's memories."""
        histories = []
        for memory, places in zip(self.layout.memories, self.layout.tap_ranges, strict=True):
            present = [self.program.taps[place] != ABSENT for place in places]
            values = self.role_values[:, places.start : places.stop]
            histories.append(History(memory, values, present, self.episode.items))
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
