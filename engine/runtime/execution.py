"""Running programs: on rows of inputs, through episodes, and for a success rate."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats, Ints
from memgp.tasks.options import Option

from .batch import LOG_READ, Batch, batch_of, judged_steps
from .program import Program, Programs

Marks = NDArray[np.bool_]

TEST_EPISODES = Option(1000, "Fresh episodes to test on", 1, 1_000_000)
MAX_TEST_STEPS = 200_000_000
_DEFAULT_TEST_STEPS = 3_000_000
_CHUNK_STEPS = 100_000

NO_MARKS: Marks = np.zeros((0, 0), bool)
NO_LOG: Floats = np.zeros((0, 0))


@cache
def kernel() -> ModuleType:
    """The compiled executor, loaded on first use."""
    return import_module(".kernel", __package__)


def must_compile() -> bool:
    """Whether the executor is still to be compiled for the first time."""
    from .jit import is_cached

    return not is_cached(kernel().play)


def evaluate(program: Program, rows: Floats, registers: Sequence[int] | Ints = ()) -> tuple[Ints, Floats]:
    """The action, and the values of some registers, for each row of inputs and state."""
    actions, results = np.empty(len(rows), np.int64), np.empty((len(rows), len(registers)))
    rows = np.ascontiguousarray(rows, float).reshape(len(rows), program.width)
    kernel().evaluate(program.packed, rows, np.asarray(registers, np.int64), actions, results)
    return actions, results


def _reached(programs: Programs, batch: Batch) -> Ints:
    return np.empty((len(programs.code_starts) - 1, len(batch.starts) - 1), np.int64)


def right_steps(programs: Programs, batch: Batch) -> Ints:
    """For each program and episode, the judged steps before the first mistake."""
    reached = _reached(programs, batch)
    kernel().play(programs, batch, reached, NO_MARKS, NO_LOG)
    return reached


def mistakes(programs: Programs, batch: Batch, log: Floats = NO_LOG) -> Marks:
    """For each program, every step at which it is wrong."""
    wrong = np.zeros((len(programs.code_starts) - 1, len(batch.items)), bool)
    kernel().play(programs, batch, _reached(programs, batch), wrong, log)
    return wrong


def record(program: Program, batch: Batch) -> tuple[Floats, Marks]:
    """The log of every step, and which were wrong."""
    log = np.empty((len(batch.items), LOG_READ + program.width))
    return log, mistakes(program.packed, batch, log)[0]


def judged_counts(batch: Batch) -> Ints:
    if batch.judges_actions:
        return np.diff(batch.starts)
    return np.diff(np.searchsorted(judged_steps(batch), batch.starts))


def passed(program: Program, batch: Batch) -> Marks:
    """For each episode, whether the program gets through it with no mistake."""
    flawless: Marks = right_steps(program.packed, batch)[0] == judged_counts(batch)
    return flawless


def chunks(episodes: Iterable[Episode]) -> Iterator[list[Episode]]:
    """Episodes in groups of bounded size, so that memory stays flat."""
    chunk: list[Episode] = []
    steps = 0
    for episode in episodes:
        chunk.append(episode)
        steps += len(episode)
        if steps >= _CHUNK_STEPS:
            yield chunk
            chunk, steps = [], 0
    if chunk:
        yield chunk


def failures(program: Program, task: Task, episodes: Iterable[Episode]) -> Iterator[tuple[int, Episode]]:
    """The episodes that the program fails, each with its position."""
    offset = 0
    for chunk in chunks(episodes):
        for index in np.flatnonzero(~passed(program, batch_of(task, chunk))).tolist():
            yield offset + index, chunk[index]
        offset += len(chunk)


def typical_steps(task: Task) -> int:
    return max(len(episode) for episode in task.episodes(3))


def affordable(task: Task, count: int, steps: int = _DEFAULT_TEST_STEPS) -> int:
    """`count` episodes, or fewer when they are so long that they would pass this many steps."""
    return min(count, max(3, steps // typical_steps(task)))


class Score(NamedTuple):
    """`success` is the percentage of episodes with no mistake at all."""

    success: float
    episodes: int
