"""Smooth scores, for a search that moves weights a little at a time and so must feel a near miss."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats, Ints

from ..runtime.batch import LOG_READ
from ..runtime.execution import evaluate, record
from ..runtime.program import ABSENT, Program, Programs, pack
from .exam import CaseExam, EpisodeExam

# How sharply the credit for a case rises with the lead of the right bid.
STEEPNESS = 5.0


class Scores(NamedTuple):
    """For each program, from 0 to 100. `fitness` counts only what is right, and `smooth` also how nearly."""

    fitness: Floats
    smooth: Floats


class SmoothExam(Protocol):
    def scores(self, programs: Sequence[Program]) -> Scores: ...

    def learn(self, episode: Episode, failed: Programs) -> None:
        """Add cases from an episode that this program fails."""

    def save(self) -> Any: ...

    def load(self, data: Any) -> None: ...


class FitnessExam(EpisodeExam):
    """With no teacher there is no right bid to come near, so both scores are the usual fitness."""

    def __init__(self, task: Task, training: list[Episode]) -> None:
        self._task, self._first = task, training
        self._set([])

    def scores(self, programs: Sequence[Program]) -> Scores:
        fitness = self._scorer.fitness(pack(programs))
        return Scores(fitness, fitness)


class SmoothCaseExam(CaseExam):
    """For stateless agents under a teacher: each distinct pair of inputs and right action."""

    def scores(self, programs: Sequence[Program]) -> Scores:
        rows, wanted = np.ascontiguousarray(self._cases.columns.T), self._cases.actions
        return _scores((_bids(program, rows) for program in programs), wanted)


class SmoothEpisodeExam(EpisodeExam):
    """For agents with a state under a teacher: each step of some episodes, played to their ends."""

    def scores(self, programs: Sequence[Program]) -> Scores:
        batch = self._scorer.batch
        played = (_bids(program, record(program, batch)[0][:, LOG_READ:]) for program in programs)
        return _scores(played, batch.actions)


def _bids(program: Program, rows: Floats) -> tuple[Ints, Floats]:
    """The action and all the bids for each row of what the program reads."""
    actions, bids = evaluate(program, rows, program.deciding_taps)
    if ABSENT in program.deciding_taps:
        bids[:, np.array(program.deciding_taps) == ABSENT] = -np.inf
    return actions, bids


def _equal_by_action(wanted: Ints) -> Floats:
    """Weights that sum to 1, with as much for a rare action as for a common one."""
    counts = np.bincount(wanted)
    weights: Floats = 1 / counts[wanted] / np.count_nonzero(counts)
    return weights


def _scores(played: Iterable[tuple[Ints, Floats]], wanted: Ints) -> Scores:
    """Half of a case's credit is for the right action, and half for the lead of its bid over the best other."""
    weights, right_bid = _equal_by_action(wanted), (np.arange(len(wanted)), wanted)
    fitness, smooth = [], []
    for actions, bids in played:
        right, offered = actions == wanted, bids[right_bid]
        bids[right_bid] = -np.inf
        with np.errstate(all="ignore"):
            nearness = 1 / (1 + np.exp(-STEEPNESS * (offered - bids.max(axis=1))))
        nearness[np.isnan(nearness)] = 0
        fitness.append(max(0, 100 * (1 - weights[~right].sum())))
        smooth.append(50 * ((right + nearness) * weights).sum())
    return Scores(np.array(fitness, float), np.array(smooth))
