"""What a learner is handed: how agents are scored, what a case is, and what counts as solved."""

from collections.abc import Sequence

import numpy as np

from memgp.tasks import Episode, InputError, Task

from ..runtime.batch import Batch, batch_of
from ..runtime.execution import MAX_TEST_STEPS, TEST_EPISODES, Score, affordable, chunks, passed, typical_steps
from ..runtime.program import Program
from .exam import EpisodeExam, Exam
from .problem import Problem
from .scoring import EpisodeScorer, Scorer

MAX_TRAINING_STEPS = 5_000_000


class Objective:
    """Unless a kind says otherwise, a case is a judged step, and success is the share of flawless episodes."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def training_episodes(self, count: int, seed: int) -> list[Episode]:
        if count * typical_steps(self.task) > MAX_TRAINING_STEPS:
            raise InputError(
                f"{count:,} episodes of {self.task} pass the limit of {MAX_TRAINING_STEPS:,} training steps. "
                "Use fewer or shorter episodes."
            )
        return list(self.task.episodes(count, seed, "training"))

    def scorer(self, episodes: Sequence[Episode], *, stateless: bool = False) -> Scorer:
        """The thesis's fitness. `stateless` promises that the agents carry no state, which may be quicker to score."""
        return EpisodeScorer(self.task, episodes)

    def exam(self, training: list[Episode], *, stateless: bool = False) -> Exam:
        """The cases for lexicase selection."""
        return EpisodeExam(self.task, training)

    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        """The loss, for a search that scores within its own compiled loop."""
        raise NotImplementedError

    def solves(self, fitness: float) -> bool:
        """Whether that fitness leaves nothing to learn from the training cases."""
        return bool(fitness == 100)

    def success(self, program: Program, batch: Batch) -> float:
        """The percentage that a learning curve shows."""
        return 100 * float(passed(program, batch).mean())

    def test(self, program: Program, count: int | None = None, seed: int = 0) -> Score:
        """Success on fresh episodes: 1,000 of them, or fewer if they are very long."""
        batches = (batch_of(self.task, chunk) for chunk in chunks(self.task.episodes(self._test_count(count), seed)))
        results = np.concatenate([passed(program, batch) for batch in batches])
        return Score(100 * int(results.sum()) / len(results), len(results))

    def _test_count(self, count: int | None) -> int:
        if count is None:
            return affordable(self.task, TEST_EPISODES.default)
        if TEST_EPISODES.read("episodes", count) * typical_steps(self.task) > MAX_TEST_STEPS:
            raise InputError(f"that test would pass the limit of {MAX_TEST_STEPS:,} steps. Use fewer episodes.")
        return count
