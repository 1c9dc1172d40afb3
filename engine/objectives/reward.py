"""Earn as much reward as possible. Whatever is reported here was measured in the real environment."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, Self

import numpy as np

from memgp.tasks import Episode, InputError
from memgp.tasks.environments.base import RewardTask, Rollout, reaches, roll_out

from ..runtime.acting import actors_of
from ..runtime.batch import Batch, batch_of
from ..runtime.execution import TEST_EPISODES, Score
from ..runtime.program import Program
from .objective import Objective
from .stepping import play

USUAL_TEST_EPISODES = 100
# A test of the usual size ends early, after this many steps, once it has a few episodes.
_USUAL_TEST_STEPS, _FEWEST_EPISODES = 500_000, 5
_SAMPLE_EPISODES = 3


class Returns(Score):
    """A Score with the return of each episode. `success` is the percentage that reach the goal, or NaN with none."""

    returns: list[float]
    goal: float | None
    _binds_each: bool

    @classmethod
    def of(cls, task: RewardTask, returns: list[float]) -> Self:
        goal = task.goal
        success = math.nan if goal is None else 100 * sum(reaches(total, goal) for total in returns) / len(returns)
        score = cls(success, len(returns))
        score.returns, score.goal, score._binds_each = returns, goal, task.goal_binds_each_episode
        return score

    @property
    def mean_return(self) -> float:
        return math.fsum(self.returns) / len(self.returns)

    @property
    def return_std(self) -> float:
        return float(np.std(self.returns))

    @property
    def passes(self) -> bool:
        return self.goal is not None and reaches(self._counted(0), self.goal)

    @property
    def surely_passes(self) -> bool:
        """Whether it passes by two standard errors, so that other seeds will hardly say otherwise."""
        return self.goal is not None and reaches(self._counted(2), self.goal)

    def _counted(self, errors: int) -> float:
        if self._binds_each:
            return min(self.returns)
        return self.mean_return - errors * self.return_std / math.sqrt(self.episodes)

    def to_data(self) -> dict[str, Any]:
        return {
            "success": None if self.goal is None else self.success,
            "episodes": self.episodes,
            "mean_return": round(self.mean_return, 10),
            "return_std": round(self.return_std, 10),
            "target": self.goal,
        }

    def __repr__(self) -> str:
        return f"Returns({', '.join(f'{key}={value}' for key, value in self.to_data().items())})"


class Reward(Objective):
    """One serves one run. Its search notes here what it has spent and found."""

    task: RewardTask
    continuous = True

    def __init__(self, task: RewardTask) -> None:
        super().__init__(task)
        self.environment_steps = 0
        self.recorded = self.nothing_better = False
        # The champion's returns on the seeds on which champions are compared.
        self.standing: Returns | None = None

    def training_episodes(self, count: int, seed: int) -> list[Episode]:
        """The search plays its own. These show what the inputs look like."""
        episodes = list(self.task.episodes(_SAMPLE_EPISODES, seed, "training"))
        self.environment_steps += sum(map(len, episodes))
        return episodes

    def curve_batch(self, training: list[Episode], seed: int) -> Batch:
        return batch_of(self.task, training)

    def solves(self, fitness: float) -> bool:
        return False

    def success(self, program: Program, batch: Batch) -> float:
        """The search has measured the champion already, and real steps are too dear to do it twice."""
        return self.standing.success if self.standing and self.task.goal is not None else 0.0

    def is_spent(self, most_steps: int | None) -> bool:
        return most_steps is not None and self.environment_steps >= most_steps

    def effort(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("environment_steps", "recorded", "nothing_better")}

    def test(self, program: Program, count: int | None = None, seed: int = 0) -> Returns:
        """100 fresh episodes, or fewer if they are very long."""
        seeds = self.task.seeds(USUAL_TEST_EPISODES if count is None else TEST_EPISODES.read("episodes", count), seed)
        returns: list[float] = []
        steps = 0
        with closing(self.task.open()) as world:
            for start in seeds:
                ((total,),), taken = play(world, [program], [start])
                returns.append(total)
                steps += taken
                if count is None and steps >= _USUAL_TEST_STEPS and len(returns) >= _FEWEST_EPISODES:
                    break
        return Returns.of(self.task, returns)

    def rollouts(self, program: Program, seeds: Sequence[int]) -> Iterator[Rollout]:
        new_actor = actors_of(program)
        with closing(self.task.open()) as world:
            for seed in seeds:
                yield roll_out(world, new_actor(), seed)

    def as_met_by(self, program: Program, episode: Episode) -> Episode:
        """An episode that another agent played is played again, from its seed."""
        if not isinstance(episode, Rollout):
            raise InputError(f"this episode is of another task than {self.task}. Take one from champion.task.")
        act = actors_of(program)()
        outputs = np.array([act(row) for row in episode.inputs.tolist()])
        if np.array_equal(outputs, episode.outputs, equal_nan=True):
            return episode
        (replayed,) = self.rollouts(program, [episode.seed])
        return replayed
