"""Learning in the real environment. A case is an episode's return, or what it had earned by one of a few steps."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from memgp.tasks.environments.base import reaches
from memgp.tasks.episode import Floats, Ints

from ...objectives.reward import Reward
from ...objectives.stepping import MILESTONES
from ...runtime.data import typed
from ..alphabet import Alphabet
from ..genome import Genome, Genomes, numbers_of
from ..polishing import Polish, costs_of, neighbours_of, without_unused_memories
from ..population import Nursery, Population
from ..selection import Losses
from .course import Seeds

# A team plays about so many steps in a trial, within these numbers of episodes.
_TRIAL_STEPS, _LEAST_EPISODES, _MOST_EPISODES = 120, 2, 8
_YARDSTICK_EPISODES, _LESSONS_KEPT = 24, 8
# In polishing, so many teams play side by side.
_HEAT = 16
_LARGEST_LOSS = 1e30


@dataclass
class _State:
    """`episodes` is the size of the next trial."""

    episodes: int = 4
    lessons: Seeds = field(default_factory=list)


class _LiveTrial:
    def __init__(self, course: "LiveCourse", seeds: list[int]) -> None:
        self._course, self._seeds = course, seeds

    def losses(self, genomes: Genomes) -> Losses:
        returns = self._course.try_out(genomes, self._seeds).reshape(len(genomes), -1)
        losses: Losses = np.clip(-returns, -_LARGEST_LOSS, _LARGEST_LOSS).astype(np.float32)
        return losses

    def mean_returns(self, losses: Losses) -> Floats:
        means: Floats = -losses[:, len(MILESTONES) - 1 :: len(MILESTONES)].mean(axis=1, dtype=float)
        return means


class LiveCourse:
    finalists, idle_limit, generations_per_node, wait_per_failure = 4, 15, 1, 0

    def __init__(self, objective: Reward, alphabet: Alphabet, size: int, seed: int) -> None:
        self._objective, self.alphabet, self._state = objective, alphabet, _State()
        # The objective shares the teams out among processes.
        self.nursery = Nursery(alphabet, size, threaded=False)
        self._yardstick = objective.task.seeds(_YARDSTICK_EPISODES, seed, "curve")

    def draw(self) -> _LiveTrial:
        lessons = random.sample(self._state.lessons, min(1, len(self._state.lessons)))
        fresh = self._objective.task.seeds(self._state.episodes - len(lessons), random.getrandbits(62), "training")
        return _LiveTrial(self, lessons + fresh)

    def try_out(self, genomes: Genomes, seeds: Sequence[int]) -> Floats:
        """Play a generation. The longer its episodes were, the fewer the next one plays."""
        before = self._objective.environment_steps
        returns = self._play(genomes, seeds)
        length = (self._objective.environment_steps - before) / len(genomes) / len(seeds)
        self._state.episodes = min(_MOST_EPISODES, max(_LEAST_EPISODES, round(_TRIAL_STEPS / length)))
        return returns

    def _play(self, genomes: Genomes, seeds: Sequence[int]) -> Floats:
        programs = [self.alphabet.team(genome).compile(self.alphabet.task).pruned() for genome in genomes]
        return self._objective.returns(programs, seeds)

    def measure(self, genomes: Genomes) -> Floats:
        return self._play(genomes, self._yardstick)[:, :, -1]

    def confirm(self, genome: Genome) -> None:
        pass

    def allows_no_better(self, genome: Genome) -> bool:
        return False

    def learn(self, genome: Genome, seed: int) -> None:
        self._state.lessons = [*self._state.lessons, seed][-_LESSONS_KEPT:]

    def polish(self, polish: Polish, last: Population, bags: Ints) -> tuple[Population, int, bool]:
        """Real steps are too dear for breeding. The team gives way to the first cheaper neighbour that earns as much.

        `idle` counts the neighbours that have been tried.
        """
        seeds, cheapest = self._state.lessons + self._yardstick, self.alphabet.row(polish.cheapest)
        bars = self._play(self.alphabet.row(polish.start)[None], seeds)[0, :, -1]
        waiting, tried = self._cheaper_neighbours(cheapest)[polish.idle :], 0
        while len(waiting) and tried < self.nursery.size:
            heat, waiting = np.split(waiting, [min(_HEAT, self.nursery.size - tried)])
            tried, polish.idle = tried + len(heat), polish.idle + len(heat)
            if len(winners := self._as_good(heat, seeds, bars)):
                polish.cheapest, polish.idle = numbers_of(winners[0]), 0
                waiting = self._cheaper_neighbours(winners[0])
        return last, tried, not len(waiting)

    def _as_good(self, genomes: Genomes, seeds: list[int], bars: Floats) -> Genomes:
        """Most fail at once, so those that are left play twice as many episodes in each round."""
        first = 0
        while len(genomes) and first < len(seeds):
            episodes = slice(first, 2 * first + 1)
            returns = self._play(genomes, seeds[episodes])[:, :, -1]
            genomes, first = genomes[[all(map(reaches, row, bars[episodes])) for row in returns]], episodes.stop
        return genomes

    def _cheaper_neighbours(self, genome: Genome) -> Genomes:
        """Cheapest first."""
        alphabet = self.alphabet
        rows = [without_unused_memories(alphabet, alphabet.row(numbers)) for numbers in neighbours_of(alphabet, genome)]
        neighbours: Genomes = np.unique(np.array(rows), axis=0)
        costs = costs_of(alphabet, neighbours)
        cheaper = np.count_nonzero(costs < costs_of(alphabet, genome[None])[0])
        return neighbours[np.argsort(costs, kind="stable")[:cheaper]]

    def save(self) -> Any:
        return asdict(self._state)

    def load(self, data: Any) -> None:
        self._state = typed(data, _State)
        if not _LEAST_EPISODES <= self._state.episodes <= _MOST_EPISODES:
            raise ValueError("a trial has the wrong number of episodes")
