"""The episodes that have been played, so that none is played twice.

A program that gives the outputs of a known trajectory on its inputs would meet that very episode. The lanes executor
checks this thousands of times as fast as an environment takes a step.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.environments.base import Actor
from memgp.tasks.episode import Floats, Ints

from ....objectives.reward import Reward
from ....objectives.stepping import MILESTONES, Trajectory, trajectory_of
from ....runtime.lanes.blocks import block_of
from ....runtime.lanes.forms import Block
from ....runtime.program import Program, starts_of
from ...crew import Brood, Crew
from ...genomes.genome import Genome, Genomes
from ...genomes.primitives import Primitives
from ..cases import Example, steps_of

_MOST_STEPS, _MOST_VALUES = 80_000, 4_000_000
# Programs that differ on so many recent steps are played first, as they are the least likely to act alike.
_PROBE_STEPS = 600
_NOT_PLAYED = -1

# As a checkpoint holds a trajectory: its seed, and the outputs of each step.
StoredTrajectory = tuple[int, list[list[float | str]]]


class Met(NamedTuple):
    """`places` has, by program and seed, the place in `trajectories` of the episode that the program meets."""

    trajectories: list[Trajectory]
    places: Ints

    @property
    def totals(self) -> Floats:
        """By program, seed and milestone."""
        return np.array([each.totals for each in self.trajectories]).reshape(-1, len(MILESTONES))[self.places]

    @property
    def returns(self) -> Floats:
        """By program and seed."""
        return np.array([each.totals[-1] for each in self.trajectories])[self.places]


class Trajectories:
    """It forgets the seeds that were asked for longest ago."""

    def __init__(
        self, objective: Reward, primitives: Primitives, crew: Crew, program: Callable[[Genome], Program]
    ) -> None:
        self._objective, self._primitives, self._crew, self._program = objective, primitives, crew, program
        self._inputs = len(primitives.task.inputs)
        self._by_seed: dict[int, list[Trajectory]] = {}
        self._steps, self._most_steps = 0, min(_MOST_STEPS, _MOST_VALUES // self._inputs)

    def met_by(self, genomes: Genomes, seeds: Sequence[int]) -> Met:
        """Whatever is not known is played: by one program, then two, then four, and after each wave it is looked up."""
        met = Met([], np.full((len(genomes), len(seeds)), _NOT_PLAYED))
        columns = {seed: column for column, seed in enumerate(seeds)}
        for seed in filter(self._by_seed.__contains__, seeds):
            self._by_seed[seed] = self._by_seed.pop(seed)
        self._look_up(met, genomes, [each for seed in seeds for each in self._by_seed.get(seed, ())], columns)
        wave, order = 1, None
        while (missing := (met.places == _NOT_PLAYED).any(axis=1)).any():
            order = self._most_different_first(genomes) if order is None else order
            playing = order[missing[order]][: wave if self._objective.players.repeats else None]
            self._look_up(met, genomes, self._play(met, genomes, playing, seeds), columns)
            wave *= 2
        while self._steps > self._most_steps:
            self._steps -= sum(each.steps for each in self._by_seed.pop(next(iter(self._by_seed))))
        return met

    def _play(self, met: Met, genomes: Genomes, playing: Ints, seeds: Sequence[int]) -> list[Trajectory]:
        """Gives the trajectories that are new."""
        wanted = [np.flatnonzero(met.places[index] == _NOT_PLAYED).tolist() for index in playing]
        jobs = [(self._program(genomes[i]), [seeds[at] for at in own]) for i, own in zip(playing, wanted, strict=True)]
        new = []
        for index, columns, played in zip(playing, wanted, self._objective.play(jobs), strict=True):
            met.places[index, columns] = np.arange(len(played)) + len(met.trajectories)
            met.trajectories.extend(played)
            new += [each for each in played if self._keep(each)]
        return new

    def _keep(self, new: Trajectory) -> bool:
        if new.rows is None or not self._objective.players.repeats:
            return False
        known = self._by_seed.setdefault(new.seed, [])
        if any(each.totals == new.totals and np.array_equal(each.rows, new.rows) for each in known):  # type: ignore[arg-type]
            return False
        known.append(new)
        self._steps += new.steps
        return True

    def _look_up(self, met: Met, genomes: Genomes, known: list[Trajectory], columns: dict[int, int]) -> None:
        waiting = np.flatnonzero((met.places == _NOT_PLAYED).any(axis=1))
        if not known or not len(waiting):
            return
        known = sorted(known, key=lambda each: -each.steps)
        followed, programs = np.nonzero(self._follows(genomes[waiting], known))
        places = waiting[programs], np.array([columns[each.seed] for each in known])[followed]
        met.places[places] = np.where(
            met.places[places] == _NOT_PLAYED, followed + len(met.trajectories), met.places[places]
        )
        met.trajectories.extend(known)

    def _follows(self, genomes: Genomes, longest_first: list[Trajectory]) -> NDArray[np.bool_]:
        """By trajectory and program, whether the program gives all its outputs."""
        block = self._block(longest_first)
        wrong = np.bitwise_or.reduceat(self._crew.play(Brood.of(genomes), block).wrong, np.flatnonzero(block.begins))
        groups, lanes = np.divmod(np.arange(len(longest_first)), block.inputs.shape[2])
        follows: NDArray[np.bool_] = (wrong[groups] >> lanes.astype(np.uint64)[:, None]) & np.uint64(1) == 0
        return follows

    def _block(self, trajectories: list[Trajectory]) -> Block:
        rows = np.concatenate([each.rows for each in trajectories])
        # An answer of NaN would ask for nothing. No program gives one that is near inf.
        outputs = np.where(np.isnan(rows[:, self._inputs :]), np.inf, rows[:, self._inputs :])
        steps = steps_of([Example(rows[:, : self._inputs], outputs)], self._primitives)
        starts = starts_of(np.array([each.steps for each in trajectories]))
        return block_of(steps._replace(starts=starts, tolerance=0.0), np.arange(len(trajectories)))

    def _most_different_first(self, genomes: Genomes) -> Ints:
        """First one program for each way of acting on some recent steps, the commonest ways first."""
        probe = list(_within((each for known in reversed(self._by_seed.values()) for each in known[-2:]), _PROBE_STEPS))
        if not probe or len(genomes) < 3:
            return np.arange(len(genomes))
        outputs = self._crew.play(Brood.of(genomes), self._block(probe), watched=1).seen
        ways = np.array([zlib.crc32(each) for each in outputs])
        _, firsts, counts = np.unique(ways, return_index=True, return_counts=True)
        leading = firsts[np.lexsort((firsts, -counts))]
        return np.concatenate([leading, np.setdiff1d(np.arange(len(genomes)), leading)])

    def save(self) -> list[StoredTrajectory]:
        kept = (each for known in self._by_seed.values() for each in known)
        return [(each.seed, each.rows[:, self._inputs :].tolist()) for each in kept if each.rows is not None]

    def restore(self, stored: list[StoredTrajectory]) -> None:
        """They are played again, and those steps do not count as the run's."""
        for seed, outputs in stored:
            actor = _replaying(
                [[float(value) for value in step] for step in outputs], self._primitives.task.output_count
            )
            self._keep(trajectory_of(self._objective.players.world, actor, seed))


def _replaying(outputs: list[list[float]], count: int) -> Actor:
    waiting = outputs[::-1]

    def act(row: Sequence[float]) -> list[float]:
        if not waiting or len(waiting[-1]) != count:
            raise ValueError("its environment no longer gives the episodes that it did")
        return waiting.pop()

    return act


def _within(trajectories: Iterable[Trajectory], steps: int) -> Iterable[Trajectory]:
    for trajectory in trajectories:
        yield trajectory
        if (steps := steps - trajectory.steps) <= 0:
            return
