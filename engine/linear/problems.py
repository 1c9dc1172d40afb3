"""A task's training episodes, in the form that the tournament loop scores programs on."""

from collections.abc import Sequence

import numpy as np

from memgp.tasks import Episode, Task

from ..batch import batch_of, judged_steps
from .readout import Scaling
from .tournaments import (
    READOUT_ERROR,
    SQUARED_ERROR,
    STEPS_LOST,
    WEIGHTED_MISTAKES,
    WRONG_ANSWERS,
    Problem,
)


def list_problem(task: Task, episodes: Sequence[Episode], tuned: bool) -> Problem:
    """The tuned search counts every mistake, and gives a rare action as much weight as a common one."""
    batch = batch_of(task, episodes)
    judged, weights = judged_steps(batch), np.zeros(len(batch.items))
    counts = np.bincount(batch.actions[judged])
    weights[judged] = 1 / counts[batch.actions[judged]] / np.count_nonzero(counts)
    loss = WEIGHTED_MISTAKES if tuned else STEPS_LOST
    return Problem(loss, np.zeros((0, 0)), np.zeros(0, np.int64), np.zeros(0), weights, batch)


def answer_problem(task: Task, episodes: Sequence[Episode]) -> Problem:
    """Episodes that begin alike share those steps: parity's 256 training steps become 62."""
    rows: dict[tuple[int, tuple[float, ...]], int] = {}
    asked: dict[int, float] = {}
    for episode in episodes:
        row = -1
        for inputs, answer in zip(episode.inputs.tolist(), episode.answers.tolist(), strict=True):
            row = rows.setdefault((row, tuple(inputs)), len(rows))
            if answer == answer:
                asked[row] = answer
    wanted, weights = np.zeros(len(rows)), np.zeros(len(rows))
    wanted[list(asked)], weights[list(asked)] = list(asked.values()), 1 / max(1, len(asked))
    inputs, parents = np.array([inputs for _, inputs in rows]), np.array([parent for parent, _ in rows])
    return Problem(WRONG_ANSWERS, inputs, parents, wanted, weights, batch_of(task, episodes[:1]))


def forecast_problem(task: Task, episode: Episode, variance: float, scaling: Scaling | None) -> Problem:
    """The loss is NMSE; with a scaling, it is the like share of the scaled series' variance."""
    series = episode.inputs[:, 0] if scaling is None else scaling.apply(episode.inputs[:, 0])
    wanted, weights = series[1:].copy(), np.ones(len(series) - 1)
    if scaling:
        if scaling.root:
            weights = wanted**2 + 0.3  # an error in a root counts for more where the value is large
        variance = float(np.cov(wanted, aweights=weights, bias=True)) or 1.0
    rows, parents = series[:-1].reshape(-1, 1).copy(), np.arange(len(wanted)) - 1
    loss = SQUARED_ERROR if scaling is None else READOUT_ERROR
    return Problem(loss, rows, parents, wanted, weights / weights.sum() / variance, batch_of(task, [episode]))
