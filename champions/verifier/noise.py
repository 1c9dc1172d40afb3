"""Noise: finding every action that it can cause, so that a few values may stand for all that the task can draw.

The draws are numbered by whole ticks, from -NOISE_TICKS to NOISE_TICKS, and an interval is a run of ticks.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.execution import evaluate
from memgp.engine.runtime.program import Program
from memgp.tasks import Action, Task
from memgp.tasks.episode import Floats, Ints, Move
from memgp.tasks.thesis.classification import NOISE_TICKS, noise_at

from .intervals import actions_on

_HEADS = (0.0, 1.0, -1.0)
_MOST_INTERVALS = 8
_PARTS = 8
# Running the program on fewer intervals than this takes no less time.
_LEAST_CHARGE = 1000
_GRID = np.linspace(-NOISE_TICKS, NOISE_TICKS, 40_001).astype(np.int64)


@dataclass(frozen=True)
class NoiseInterval:
    """With this `head`, noise from `low` to `high` is not ignored. Failures packed close are joined."""

    head: float
    low: float
    high: float

    def __str__(self) -> str:
        span = f"{self.low:.6g}" if self.low == self.high else f"{self.low:.6g} to {self.high:.6g}"
        return f"{span} (head {self.head:g})"


class _Scan(NamedTuple):
    """The action at some ticks, in rising order. If `complete`, each tick between them does as its neighbours do."""

    ticks: Ints
    actions: Ints
    complete: bool


class Noise:
    """Puts values in place of the noise in a task's moves. `exhaustive` stays true while they stood for every draw."""

    def __init__(self, program: Program, task: Task, most_work: int) -> None:
        self._program, self._task, self._most_work = program, task, most_work
        self.exhaustive = True

    def fill(self, move: Move, ends: tuple[float, ...]) -> list[Move]:
        """The moves that stand for this one, for an agent that reads these ends of its list."""
        if move.step.inputs[0] == move.step.inputs[0]:
            return [move]
        bound = self._task.noise_bound
        values, exhaustive = self._stand_ins.get(ends, ([bound, -bound, bound / 4, -bound / 4], False))
        self.exhaustive &= exhaustive
        return [move._replace(step=move.step._replace(inputs=(value,), item=value)) for value in values]

    def failing_intervals(self) -> tuple[NoiseInterval, ...]:
        intervals = []
        for head, scan in self._scans.items():
            may_pop = head == 0 and not self._task.judges_actions
            wrong = scan.actions == Action.PUSH if may_pop else scan.actions != Action.NO_OP
            for low, high in _joined_runs(np.flatnonzero(wrong), self._values(scan.ticks)):
                intervals.append(NoiseInterval(head, low, high))
        return tuple(intervals)

    @cached_property
    def _scans(self) -> dict[float, _Scan]:
        """For each head. An agent with a state may carry the noise along, so it has none."""
        if not self._task.noise_bound or not self._program.stateless:
            return {}
        return {head: self._scan(head) for head in _HEADS}

    @cached_property
    def _stand_ins(self) -> dict[tuple[float, ...], tuple[list[float], bool]]:
        """For each head, a value for each action and sign, and whether all draws are then covered."""
        found: dict[tuple[float, ...], tuple[list[float], bool]] = {}
        for head, (ticks, actions, complete) in self._scans.items():
            kinds = 2 * actions + (ticks < 0)
            groups = [ticks[kinds == kind] for kind in np.unique(kinds)]
            middles = np.array([group[np.argmin(np.abs(group - (group[0] + group[-1]) // 2))] for group in groups])
            # Noise on the list is read later, so then its very value matters.
            stored = not self._task.judges_actions and Action.PUSH in actions
            found[head,] = self._values(middles).tolist(), complete and not stored
        return found

    def _scan(self, head: float) -> _Scan:
        """Split the intervals until one action holds on each, or the work is used up."""
        registers = self._program.width + len(self._program.instructions)
        work_left = self._most_work
        lows, highs = _octaves()
        ticks, actions = [], []
        while len(lows):
            work_left -= registers * max(len(lows), _LEAST_CHARGE)
            if work_left < 0:
                ticks.append(np.concatenate([_GRID, *_octaves()]))
                actions.append(evaluate(self._program, self._rows(ticks[-1], head))[0])
                break
            at_lows, settled = actions_on(self._program, self._rows(lows, head), self._values(highs))
            ticks += [lows, highs[settled]]
            actions += [at_lows, at_lows[settled]]
            lows, highs = _split(lows[~settled], highs[~settled])
        in_order, places = np.unique(np.concatenate(ticks), return_index=True)
        return _Scan(in_order, np.concatenate(actions)[places], complete=not len(lows))

    def _values(self, ticks: Ints) -> Floats:
        return noise_at(ticks, self._task.noise_bound)

    def _rows(self, ticks: Ints, head: float) -> Floats:
        rows = np.zeros((len(ticks), self._program.width))
        rows[:, 0], rows[:, 1] = self._values(ticks), head
        return rows


def _octaves() -> tuple[Ints, Ints]:
    """Every tick, in intervals that halve toward 0, where divisions blow up. 0 is an interval of its own."""
    lows = 2 ** np.arange(NOISE_TICKS.bit_length(), dtype=np.int64)
    highs = np.minimum(2 * lows - 1, NOISE_TICKS)
    return np.concatenate([-highs, [0], lows]), np.concatenate([-lows, [0], highs])


def _split(lows: Ints, highs: Ints) -> tuple[Ints, Ints]:
    edges = lows[:, None] + (highs - lows + 1)[:, None] * np.arange(_PARTS + 1) // _PARTS
    lows, highs = edges[:, :-1].ravel(), edges[:, 1:].ravel() - 1
    return lows[lows <= highs], highs[lows <= highs]


def _joined_runs(places: Ints, values: Floats) -> list[tuple[float, float]]:
    """The first and last value of each run of places. If there are many, only the widest gaps part them."""
    if not len(places):
        return []
    breaks = np.flatnonzero(np.diff(places) > 1)
    gaps = values[places[breaks + 1]] - values[places[breaks]]
    kept = np.sort(breaks[np.argsort(-gaps, kind="stable")[: _MOST_INTERVALS - 1]])
    firsts, lasts = places[np.append(0, kept + 1)], places[np.append(kept, -1)]
    return list(zip(values[firsts].tolist(), values[lasts].tolist(), strict=True))
