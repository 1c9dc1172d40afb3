"""Earn as much reward as possible. Whatever is reported here was measured in the real environment."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Self

import numpy as np

from memgp.tasks import Episode, InputError
from memgp.tasks.environments.base import RewardTask, Rollout, World, reaches, roll_out
from memgp.tasks.environments.recording import CountedWorld
from memgp.tasks.episode import Floats

from ..runtime.acting import actors_of
from ..runtime.batch import Batch, batch_of
from ..runtime.execution import TEST_EPISODES, Score
from ..runtime.program import Program
from .objective import Objective
from .stepping import Players, play

USUAL_TEST_EPISODES = 100
# A test of the usual size ends early, after this many steps, once it has a few episodes.
_USUAL_TEST_STEPS, _FEWEST_EPISODES = 500_000, 5
_SAMPLE_EPISODES = 3
# An examination may end after so many episodes.
_EXAMINED = (10, 25, 50, 100)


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

    @property
    def surely_fails(self) -> bool:
        return self.goal is None or not reaches(self._counted(-1), self.goal)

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
        self.recorded = False
        self.players = Players(task.for_training())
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

    def returns(self, programs: Sequence[Program], seeds: Sequence[int]) -> Floats:
        """For each program and seed, the return so far at each of the MILESTONES. The steps count as the run's."""
        returns, steps = self.players.returns(programs, seeds)
        self.environment_steps += steps
        return returns

    @contextmanager
    def counted_world(self) -> Iterator[World]:
        """The environment in this process. Its steps count as the run's."""
        world = CountedWorld(self.players.world)
        try:
            yield world
        finally:
            self.environment_steps += world.steps

    def shortfall(self, program: Program, seed: int) -> int | None:
        """Examine a program on fresh episodes. Unless it surely reaches the goal, give the seed of its worst one."""
        seeds, before = self.task.seeds(_EXAMINED[-1], seed, "validation"), self.environment_steps
        returns: list[float] = []
        for count in _EXAMINED:
            returns += self.returns([program], seeds[len(returns) : count])[0, :, -1].tolist()
            score = Returns.of(self.task, returns)
            if score.surely_fails or self.environment_steps - before >= _USUAL_TEST_STEPS:
                break
        return None if score.surely_passes else seeds[returns.index(min(returns))]

    def close(self) -> None:
        self.players.close()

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
