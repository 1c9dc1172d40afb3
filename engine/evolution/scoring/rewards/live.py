"""Learning in the real environment. A case is an episode's return, or what it had earned by one of a few steps."""

import random
from collections.abc import Sequence

import numpy as np

from memgp.tasks.environments.base import reaches
from memgp.tasks.episode import Floats

from ....search.learner import Assignment
from ...crew import Brood
from ...genomes.genome import Genome, Genomes, key_of
from ...restarts import Restart
from ...selection.graded import graded_lexicase
from ..scoring import Scores
from .base import LARGEST_LOSS, RewardScoring

# A program plays about so many steps in a generation, within these numbers of episodes.
_SAMPLE_STEPS, _LEAST_EPISODES, _MOST_EPISODES = 120, 2, 8
_VALIDATION_EPISODES, _COUNTEREXAMPLES_KEPT = 24, 8


class LiveScoring(RewardScoring):
    finalists, haste, is_cheap, keeps_whole_front = 4, 5, False, False

    def __init__(self, assignment: Assignment, rows: Floats) -> None:
        super().__init__(assignment, rows)
        self.objective.recorded = False
        self._validation_seeds = self.task.seeds(_VALIDATION_EPISODES, assignment.settings.seed, "curve")

    def _play(self, genomes: Sequence[Genome] | Genomes, seeds: Sequence[int]) -> Floats:
        """By program, episode and milestone. Copies of a program are played once."""
        distinct = {key_of(genome): genome for genome in genomes}
        returns = self.objective.returns([self.program(genome) for genome in distinct.values()], seeds)
        places = {key: place for place, key in enumerate(distinct)}
        return returns[[places[key_of(genome)] for genome in genomes]]

    def score(self, brood: Brood, restart: Restart) -> Scores:
        """The longer a generation's episodes were, the fewer the next one plays."""
        genomes, steps_before = brood.made(), self.objective.environment_steps
        seeds = random.sample(self.counterexamples, min(1, len(self.counterexamples)))
        count = min(_MOST_EPISODES, max(_LEAST_EPISODES, self.sample_episodes))
        seeds += self.task.seeds(count - len(seeds), random.getrandbits(62), "training")
        losses = np.clip(-self._play(genomes, seeds), -LARGEST_LOSS, LARGEST_LOSS)
        length = (self.objective.environment_steps - steps_before) / len(genomes) / len(seeds)
        self.sample_episodes = round(_SAMPLE_STEPS / length)
        cases = losses.reshape(len(genomes), -1).astype(np.float32)
        return Scores(losses[:, :, -1].mean(axis=1), lambda sizes, seed: graded_lexicase(cases, sizes, self.tuning, seed))

    def validation_returns(self, genomes: Genomes) -> Floats:
        return self._play(genomes, self._validation_seeds)[:, :, -1]

    def loss_of(self, mean_return: float) -> float:
        return -mean_return

    def fitness(self, loss: float) -> float:
        return -loss

    def learn(self, genome: Genome, seed: int) -> None:
        self.counterexamples = [*self.counterexamples, seed][-_COUNTEREXAMPLES_KEPT:]

    def as_good(self, genomes: Genomes, solution: Genome) -> Sequence[int]:
        """Most fail at once, so those that are left play twice as many episodes in each round."""
        seeds, left, first = self.counterexamples + self._validation_seeds, list(range(len(genomes))), 0
        while left and first < len(seeds):
            played = [solution, *(genomes[index] for index in left)]
            bars, *returns = self._play(played, seeds[first : 2 * first + 1])[:, :, -1]
            left = [index for index, earned in zip(left, returns, strict=True) if all(map(reaches, earned, bars))]
            first = 2 * first + 1
        return left
