"""What recorded and live rewards share. Only the real environment, on fresh seeds, can accept a champion."""

import random
from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np

from memgp.tasks.episode import Floats

from ....objectives.returns import Returns
from ....objectives.reward import Reward
from ....runtime.program import Program
from ....search.learner import Assignment
from ....search.reviewer import Grade
from ...front import Candidate
from ...genomes.genome import Genome, Genomes, key_of
from ...genomes.primitives import Primitives
from ..scoring import Scoring

LARGEST_LOSS = 1e30
Seeds = list[Annotated[int, msgspec.Meta(ge=0, lt=2**31)]]


@dataclass
class Saved:
    """The `rows` decide the primitives, and an environment that does not repeat would not give them again.

    `returns` are the champion's on the validation set. `counterexamples` are seeds.
    """

    rows: list[list[float]]
    returns: list[float]
    counterexamples: Seeds
    failures: int
    wait: int
    sample_episodes: int
    accepted: bool
    recorded: bool
    nothing_better: bool
    environment_steps: int


class RewardScoring(Scoring):
    """The grade UNFAULTED stands for a champion that misses the goal, where nothing can do better."""

    # Each failed examination adds so many generations to the wait for the next.
    wait_per_failure = 0

    def __init__(self, assignment: Assignment, rows: Floats) -> None:
        objective = assignment.objective
        assert isinstance(objective, Reward)
        self.objective, self.task, self.rows = objective, objective.task, rows
        primitives = Primitives(self.task, assignment.settings, rows, real_answers=not self.task.class_count)
        super().__init__(assignment, primitives)
        self.counterexamples: list[int] = []
        self.failures = self.wait = 0
        self.sample_episodes = 4
        # Of the programs that were last validated.
        self._returns: dict[bytes, Returns] = {}

    @abstractmethod
    def validation_returns(self, genomes: Genomes) -> Floats:
        """By program and episode."""

    @abstractmethod
    def loss_of(self, mean_return: float) -> float: ...

    @abstractmethod
    def learn(self, genome: Genome, seed: int) -> None:
        """Later samples hold the episode of this seed, on which the program fell short."""

    def may_allow_no_better(self, candidate: Candidate) -> bool:
        return False

    def allows_no_better(self, candidate: Candidate) -> bool:
        """Whether the program takes the best action at every step, on fresh episodes too."""
        return False

    def program(self, genome: Genome) -> Program:
        return self.coder.exact_rules(genome).compile(self.task).pruned()

    def validate(self, genomes: Genomes) -> Floats:
        scores = [Returns.of(self.task, returns) for returns in self.validation_returns(genomes).tolist()]
        self._returns = dict(zip(map(key_of, genomes), scores, strict=True))
        return np.array([self.loss_of(score.mean_return) for score in scores])

    def seems_solved(self, candidate: Candidate) -> bool:
        score, standing = self._returns[key_of(candidate.genome)], self.objective.standing
        if self.grade is not Grade.FAULTY:
            return score.passes and standing is not None and score.mean_return > standing.mean_return
        return not self.wait and (score.passes or self.may_allow_no_better(candidate))

    def examine(self, candidate: Candidate, champion: Candidate) -> Grade:
        if self._returns[key_of(candidate.genome)].passes:
            seed = self.objective.shortfall(candidate.rules.compile(self.task).pruned(), random.getrandbits(62))
            if seed is None:
                return Grade.ACCEPTED
            self.learn(candidate.genome, seed)
            self.failures += 1
            self.wait = self.failures * self.wait_per_failure
        return Grade.UNFAULTED if self.allows_no_better(candidate) else Grade.FAULTY

    @property
    def grade(self) -> Grade:
        return max(self.reviewer.grade, Grade.UNFAULTED if self.objective.nothing_better else Grade.FAULTY)

    def crown(self, champion: Candidate, grade: Grade) -> None:
        self.reviewer.grade = Grade.ACCEPTED if grade is Grade.ACCEPTED else Grade.FAULTY
        self.objective.nothing_better = grade is Grade.UNFAULTED
        self.objective.standing = self._returns[key_of(champion.genome)]

    def save(self) -> Any:
        assert self.objective.standing
        progress = (self.counterexamples, self.failures, self.wait, self.sample_episodes, self.reviewer.solved)
        return vars(Saved(self.rows.tolist(), self.objective.standing.returns, *progress, **self.objective.effort()))

    def restore(self, saved: Saved) -> None:
        self.counterexamples, self.failures, self.wait = saved.counterexamples, saved.failures, saved.wait
        self.reviewer.grade = Grade.ACCEPTED if saved.accepted else Grade.FAULTY
        self.sample_episodes, objective = saved.sample_episodes, self.objective
        objective.nothing_better, objective.environment_steps = saved.nothing_better, saved.environment_steps
        objective.standing = Returns.of(self.task, saved.returns)
