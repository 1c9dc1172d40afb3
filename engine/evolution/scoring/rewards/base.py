"""What recorded and live rewards share. Only the real environment, on fresh seeds, can accept a champion."""

import random
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from memgp.tasks.episode import Floats

from ....objectives.returns import Returns
from ....objectives.reward import Reward
from ....runtime.program import Program
from ....search.learner import Assignment
from ....search.reviewer import Grade
from ...front import Candidate, Front
from ...genomes.genome import Genome, key_of
from ...genomes.primitives import Primitives
from ..scoring import Scoring

LARGEST_LOSS = 1e30
Seed = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Seeds = list[Seed]
_MOST_PROGRAMS_KEPT = 500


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
    accepted: bool
    recorded: bool
    nothing_better: bool
    environment_steps: int
    # Of a live search: the seeds of its races, the usual length of an episode, and the trajectories that it knows.
    pool: Seeds = field(default_factory=list)
    episode_steps: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    raced: list[tuple[Seed, list[list[float | str]]]] = field(default_factory=list)
    validated: list[tuple[Seed, list[list[float | str]]]] = field(default_factory=list)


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
        self.champion: Candidate | None = None
        # Of the programs that were last validated.
        self.validated: dict[bytes, Returns] = {}
        self._programs: dict[bytes, Program] = {}

    @abstractmethod
    def beats_champion(self, loss: float, score: Returns) -> bool:
        """Whether a program that was just validated is better beyond chance."""

    @abstractmethod
    def learn(self, genome: Genome, seed: int) -> None:
        """Later samples hold the episode of this seed, on which the program fell short."""

    def may_allow_no_better(self, candidate: Candidate) -> bool:
        return False

    def allows_no_better(self, candidate: Candidate) -> bool:
        """Whether the program takes the best action at every step, on fresh episodes too."""
        return False

    def program(self, genome: Genome) -> Program:
        if (key := key_of(genome)) not in self._programs:
            if len(self._programs) >= _MOST_PROGRAMS_KEPT:
                self._programs.clear()
            self._programs[key] = self.coder.exact_rules(genome).compile(self.task).pruned()
        return self._programs[key]

    def pick(self, front: Front, champion: Candidate | None, latest: Candidate) -> Candidate:
        if champion is None or self.beats_champion(latest.loss, self.validated[key_of(latest.genome)]):
            return latest
        return champion

    def seems_solved(self, candidate: Candidate) -> bool:
        score = self.validated[key_of(candidate.genome)]
        if self.grade is not Grade.FAULTY:
            return score.passes and self.beats_champion(candidate.loss, score)
        return not self.wait and (score.passes or self.may_allow_no_better(candidate))

    def examine(self, candidate: Candidate, champion: Candidate) -> Grade:
        if self.validated[key_of(candidate.genome)].passes:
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
        self.champion, self.objective.standing = champion, self.validated[key_of(champion.genome)]

    def resume_with(self, champion: Candidate) -> None:
        self.champion = champion

    def save(self) -> Any:
        return vars(self.saved())

    def saved(self) -> Saved:
        assert self.objective.standing
        progress = (self.counterexamples, self.failures, self.wait, self.reviewer.solved)
        return Saved(self.rows.tolist(), self.objective.standing.returns, *progress, **self.objective.effort())

    def restore(self, saved: Saved) -> None:
        self.counterexamples, self.failures, self.wait = saved.counterexamples, saved.failures, saved.wait
        self.reviewer.grade = Grade.ACCEPTED if saved.accepted else Grade.FAULTY
        objective = self.objective
        objective.nothing_better, objective.environment_steps = saved.nothing_better, saved.environment_steps
        objective.standing = Returns.of(self.task, saved.returns)
