"""Searching the range of the noise for the values at which a stateless agent acts on it."""

from dataclasses import dataclass

import numpy as np

from memgp.engine.runtime.execution import Marks, evaluate
from memgp.engine.runtime.program import Program
from memgp.tasks import Action, Task
from memgp.tasks.episode import Floats

GRID_POINTS = 40_001
_HEADS = (0.0, 1.0, -1.0)
_MOST_INTERVALS = 8


@dataclass(frozen=True)
class NoiseInterval:
    """With this `head`, noise from `low` to `high` is not ignored. Failures packed close are joined."""

    head: float
    low: float
    high: float

    def __str__(self) -> str:
        span = f"{self.low:.6g}" if self.low == self.high else f"{self.low:.6g} to {self.high:.6g}"
        return f"{span} (head {self.head:g})"


def _grid(bound: float) -> Floats:
    """Even steps, and ever finer ones toward 0, where divisions blow up."""
    small = bound * np.geomspace(1e-15, 1e-3, 200)
    return np.unique(np.concatenate([np.linspace(-bound, bound, GRID_POINTS), small, -small, [0.0]]))


def _wrong(program: Program, task: Task, head: float, values: Floats) -> Marks:
    rows = np.zeros((len(values), program.width))
    rows[:, 0], rows[:, 1] = values, head
    actions = evaluate(program, rows)[0]
    popping_nothing = not task.judges_actions and head == 0
    return np.equal(actions, Action.PUSH) if popping_nothing else np.not_equal(actions, Action.NO_OP)


def failing_intervals(program: Program, task: Task) -> list[NoiseInterval]:
    grid, intervals = _grid(task.noise_bound), []
    for head in _HEADS:
        failing = np.flatnonzero(_wrong(program, task, head, grid))
        if not len(failing):
            continue
        gaps = np.diff(failing)
        widest = np.sort(np.argsort(-gaps, kind="stable")[: min(_MOST_INTERVALS - 1, int((gaps > 1).sum()))])
        firsts, lasts = failing[np.append(0, widest + 1)], failing[np.append(widest, -1)]
        inside = grid[np.concatenate([firsts, lasts])]
        outside = grid[np.clip(np.concatenate([firsts - 1, lasts + 1]), 0, len(grid) - 1)]
        for _ in range(50):
            middle = (inside + outside) / 2
            wrong = _wrong(program, task, head, middle)
            inside, outside = np.where(wrong, middle, inside), np.where(wrong, outside, middle)
        intervals += [NoiseInterval(head, low, high) for low, high in inside.reshape(2, -1).T.tolist()]
    return intervals


def noise_samples(task: Task, intervals: list[NoiseInterval]) -> list[float]:
    """A few values that stand for the whole range: from the failing intervals first, widest first."""
    widest = sorted(intervals, key=lambda interval: interval.low - interval.high)[:4]
    inside = [value for i in widest for value in ((i.low + i.high) / 2, i.low, i.high)]
    bound = task.noise_bound
    return list(dict.fromkeys([*inside, bound, -bound, bound / 3, -bound / 3]))
