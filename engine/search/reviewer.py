"""The one judge of champions: it grades an agent that passes its cases, and says when a run is solved."""

import random
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from memgp.tasks import Episode

from ..objectives import Objective
from ..runtime.agent import Agent
from ..runtime.execution import affordable_in_training, failures

_VALIDATION_EPISODES, _VALIDATION_STEPS = 400, 200_000
# Generations spent looking for a champion that the check accepts, once there is one that it cannot fault.
PATIENCE = 200


class Grade(IntEnum):
    """Checkpoints hold these numbers."""

    FAULTY = 0
    # No episode is known on which it fails, but a proof is possible and there is none.
    UNFAULTED = 1
    ACCEPTED = 2


class Review(NamedTuple):
    """The word on an agent that passes its training cases."""

    accepted: bool
    counterexample: Episode | None = None

    @property
    def grade(self) -> Grade:
        if self.counterexample:
            return Grade.FAULTY
        return Grade.ACCEPTED if self.accepted else Grade.UNFAULTED


Check = Callable[[Agent], Review]


class Reviewer:
    """`grade` is the champion's, and `waited` counts the generations that it has been unfaulted.

    While a learner says that it is `minimising` a champion, a solved run goes on.
    """

    def __init__(self, objective: Objective, training: list[Episode], check: Check | None) -> None:
        self._objective, self._training, self._check = objective, training, check
        self.grade, self.waited = Grade.FAULTY, 0
        self.minimising = False

    @property
    def solved(self) -> bool:
        return self.grade is Grade.ACCEPTED or self.waited >= PATIENCE

    def count_generation(self) -> None:
        if self.grade is Grade.UNFAULTED:
            self.waited += 1

    def review(self, agent: Agent) -> Review:
        """Try an agent on all the training episodes, on new ones, by the caller's check, and on the covering ones."""
        task = self._objective.task
        count = affordable_in_training(task, _VALIDATION_EPISODES, _VALIDATION_STEPS)
        validation = task.episodes(count, random.getrandbits(62), "validation")
        if failing := self.first_failure(agent, self._training, validation):
            return Review(False, failing)
        review = self._check(agent) if self._check else Review(True)
        if not review.counterexample and (failing := self.first_failure(agent, self._objective.covering_episodes())):
            return Review(False, failing)
        return review

    def first_failure(self, agent: Agent, *sources: Iterable[Episode]) -> Episode | None:
        task = self._objective.task
        program = agent.compile(task).pruned()
        return next((episode for episodes in sources for _, episode in failures(program, task, episodes)), None)

    def retry_champion(self, champion: Agent, counterexample: Episode) -> None:
        """A champion loses its grade if it fails on what was found against another agent."""
        if self.grade is not Grade.FAULTY and self.first_failure(champion, [counterexample]):
            self.grade, self.waited = Grade.FAULTY, 0

    def promote(self, review: Review, *, wins_tie: bool = False) -> bool:
        """Whether the reviewed agent takes the champion's place. If so, its grade becomes the champion's."""
        better = review.grade > self.grade or (wins_tie and review.grade is self.grade)
        if better:
            self.grade = review.grade
        return better

    def grade_by_fitness(self, fitness: float) -> None:
        """The papers' rule, which looks at the training episodes alone."""
        self.grade = Grade.ACCEPTED if self._objective.solves(fitness) else Grade.FAULTY

    def restore(self, grade: int, waited: int) -> None:
        self.grade, self.waited = Grade(grade), waited
