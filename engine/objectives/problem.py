"""An objective as flat arrays, for a search that scores programs within its own compiled loop."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats, Ints

from ..runtime.batch import Batch, batch_of, judged_steps

_FIRST_EPISODES = 6


class Loss(IntEnum):
    """What a program is scored by. Lower is better."""

    WRONG_ANSWERS = 0
    SQUARED_ERROR = 1
    # The squared error of the best linear readout of the registers.
    READOUT_ERROR = 2
    # These two play the episodes with a list.
    STEPS_LOST = 3
    WEIGHTED_MISTAKES = 4


class Problem(NamedTuple):
    """Without a list, the episodes are a tree of shared prefixes: row i follows row `parents[i]`, or -1."""

    # The value of a Loss: numba takes a millisecond to find the type of a tuple that holds an enum.
    loss: int
    rows: Floats
    parents: Ints
    wanted: Floats
    weights: Floats
    batch: Batch


def list_problem(task: Task, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
    """The tuned search counts every mistake, and gives a rare action as much weight as a common one."""
    batch = batch_of(task, (training[:_FIRST_EPISODES] if tuned else training) + lessons)
    judged, weights = judged_steps(batch), np.zeros(len(batch.items))
    counts = np.bincount(batch.actions[judged])
    weights[judged] = 1 / counts[batch.actions[judged]] / np.count_nonzero(counts)
    loss = Loss.WEIGHTED_MISTAKES if tuned else Loss.STEPS_LOST
    return Problem(loss.value, np.zeros((0, 0)), np.zeros(0, np.int64), np.zeros(0), weights, batch)


def answer_problem(task: Task, episodes: Sequence[Episode]) -> Problem:
    """Episodes that begin alike share those steps: parity's 256 training steps become 62."""
    rows: dict[tuple[int, tuple[float, ...]], int] = {}
    asked: dict[int, float] = {}
    for episode in episodes:
        row = -1
        for inputs, answer in zip(episode.inputs.tolist(), episode.answers.tolist(), strict=True):
            row = rows.setdefault((row, tuple(inputs)), len(rows))
            if not np.isnan(answer):
                asked[row] = answer
    wanted, weights = np.zeros(len(rows)), np.zeros(len(rows))
    wanted[list(asked)], weights[list(asked)] = list(asked.values()), 1 / max(1, len(asked))
    inputs, parents = np.array([inputs for _, inputs in rows]), np.array([parent for parent, _ in rows])
    return Problem(Loss.WRONG_ANSWERS.value, inputs, parents, wanted, weights, batch_of(task, episodes[:1]))


def forecast_problem(task: Task, episode: Episode, variance: float) -> Problem:
    """The loss is NMSE."""
    series = episode.inputs[:, 0]
    wanted, rows = series[1:].copy(), series[:-1].reshape(-1, 1).copy()
    weights = np.full(len(wanted), 1 / len(wanted) / variance)
    parents = np.arange(len(wanted)) - 1
    return Problem(Loss.SQUARED_ERROR.value, rows, parents, wanted, weights, batch_of(task, [episode]))
