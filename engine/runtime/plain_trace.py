"""A trace made in plain Python. A short episode is done long before the compiled executor would have loaded."""

import math

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.episode import Floats

from ..memories.bid_list import NO_OP, ListStore
from .acting import PlainRun
from .execution import Marks
from .plain import reads_of
from .program import Program
from .trace import Trace

# About a twentieth of a second.
_MOST_WORK, _WORK_OF_A_STEP = 100_000, 30


def is_short(program: Program, episode: Episode) -> bool:
    """Whether it needs no compiled executor. A trace of chosen memories never does."""
    return program.layout.chosen or len(episode) * (len(program.instructions) + _WORK_OF_A_STEP) <= _MOST_WORK


class PlainTrace(Trace):
    def _record(self) -> tuple[Floats, Marks]:
        if self.layout.chosen:
            return super()._record()
        run, episode, rows = PlainRun(self.program), self.episode, []
        listed = next((store for store in run.stores if isinstance(store, ListStore)), None)
        for inputs, item in zip(episode.inputs.tolist(), episode.items.tolist(), strict=True):
            read = reads_of(self.program, inputs, run.stores)
            roles = [0.0 if value is None else value for value in run.step(inputs, item)]
            action, answer = (NO_OP, roles[0]) if listed is None else (listed.action, listed.answer)
            rows.append([action, math.nan if answer is None else answer, *read, *roles])
        log = np.array(rows, float)
        actions, answers = log.T[:2]
        if self.task.judges_actions:
            return log, actions != episode.actions
        with np.errstate(all="ignore"):
            return log, self.judged & ~(np.abs(answers - episode.answers) <= self.task.tolerance)
