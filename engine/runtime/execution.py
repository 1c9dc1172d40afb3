"""Running programs: on rows of inputs, through episodes, and for a success rate."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats, Ints
from memgp.tasks.options import Option

from .batch import LOG_READ, Batch, batch_of, judged_steps
from .program import Program, Programs
from .rule_program import RuleProgram

Marks = NDArray[np.bool_]
# What an executor takes: some of the papers' programs, or one program of rules.
Packed = Programs | RuleProgram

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


@cache
def lanes() -> ModuleType:
    """The compiled executor of agents that chose their memories."""
    return import_module(".lanes.playing", __package__)


def must_compile(chosen: bool = False) -> bool:
    """Whether the executor of the thesis's agents, or of those that chose, is still to be compiled."""
    from .jit import is_cached

    return not is_cached(lanes().play if chosen else kernel().play)


def evaluate(program: Program, rows: Floats, registers: Sequence[int] | Ints = ()) -> tuple[Ints, Floats]:
    """For one of the papers' programs: the action and some registers' values, for each row of inputs and state."""
    actions, results = np.empty(len(rows), np.int64), np.empty((len(rows), len(registers)))
    rows = np.ascontiguousarray(rows, float).reshape(len(rows), program.width)
    kernel().evaluate(program.packed, rows, np.asarray(registers, np.int64), actions, results)
    return actions, results


def _count(programs: Packed) -> int:
    return 1 if isinstance(programs, RuleProgram) else len(programs.code_starts) - 1


def _play(programs: Packed, batch: Batch, wrong: Marks, log: Floats) -> Ints:
    if isinstance(programs, RuleProgram):
        marks: Marks = lanes().wrong_steps(programs, batch, log)
        wrong[:1, : len(marks)] = marks[: wrong.shape[1]]
        return _right_before_a_mistake(marks, batch)[None]
    reached = np.empty((_count(programs), len(batch.starts) - 1), np.int64)
    kernel().play(programs, batch, reached, wrong, log)
    return reached


def _right_before_a_mistake(wrong: Marks, batch: Batch) -> Ints:
    mistaken, judged = np.append(np.flatnonzero(wrong), len(wrong)), judged_steps(batch)
    ends = np.minimum(mistaken[np.searchsorted(mistaken, batch.starts[:-1])], batch.starts[1:])
    right: Ints = np.searchsorted(judged, ends) - np.searchsorted(judged, batch.starts[:-1])
    return right


def right_steps(programs: Packed, batch: Batch) -> Ints:
    """For each program and episode, the judged steps before the first mistake."""
    return _play(programs, batch, NO_MARKS, NO_LOG)


def mistakes(programs: Packed, batch: Batch, log: Floats = NO_LOG) -> Marks:
    """For each program, every step at which it is wrong."""
    wrong = np.zeros((_count(programs), len(batch.items)), bool)
    _play(programs, batch, wrong, log)
    return wrong


def record(program: Program, batch: Batch) -> tuple[Floats, Marks]:
    """The log of every step, and which were wrong."""
    roles = len(program.taps) if program.layout.chosen else 0
    log = np.empty((len(batch.items), LOG_READ + program.width + roles))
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


def affordable_in_training(task: Task, count: int, steps: int) -> int:
    """The same, without a look at any episode that is too long for a search to see."""
    return affordable(task.sized(task.training_limit) if task.training_limit else task, count, steps)


class ConstantScore(NamedTuple):
    """What an agent would score that always gave this answer, or under a teacher always took this action."""

    answer: float
    success: float
    accuracy: float


class _SuccessAndEpisodes(NamedTuple):
    success: float
    episodes: int


class Score(_SuccessAndEpisodes):
    """`success` is the percentage of episodes with no mistake at all. A score unpacks as `success, episodes`.

    `accuracy` is the percentage of right answers, and `baseline` is the score of the best constant answer.
    Both are None for a forecast and in an environment.
    """

    accuracy: float | None = None
    baseline: ConstantScore | None = None

    @property
    def passes(self) -> bool:
        """Whether it is good enough to be called a solution."""
        return self.success == 100

    def to_data(self) -> dict[str, Any]:
        if self.baseline is None:
            return self._asdict()
        return self._asdict() | {"accuracy": self.accuracy, "baseline": self.baseline._asdict()}
