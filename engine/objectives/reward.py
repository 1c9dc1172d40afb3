"""Earn as much reward as possible. Whatever is reported here was measured in the real environment."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

import numpy as np

from memgp.tasks import Episode, InputError
from memgp.tasks.environments.base import Actor, BrokenEnvironment, RewardTask, Rollout, World, roll_out
from memgp.tasks.environments.recording import CountedWorld

from ..runtime.acting import actors_of
from ..runtime.batch import Batch, batch_of
from ..runtime.execution import TEST_EPISODES
from ..runtime.program import Program
from .objective import Objective
from .returns import Returns
from .stepping import Job, Players, Trajectory, rewards_of

# A test of the usual size plays so many episodes at a time until the mean's interval is narrow, within these limits.
USUAL_TEST_EPISODES, MOST_TEST_EPISODES, _NARROWING_STEPS = 100, 10_000, 200_000
# It ends even sooner after this many steps, once it has a few episodes.
_USUAL_TEST_STEPS, _FEWEST_EPISODES = 500_000, 5
_SAMPLE_EPISODES = 3
# So many seeds must give random play the same episode, before it is said that seeds change nothing.
_COMPARED_SEEDS = 20
# An examination may end after so many episodes.
_EXAMINED = (10, 25, 50, 100)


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
        if texts := self.task.spaces.texts:
            names = ", ".join(".".join(map(str, path)) for path in texts)
            logging.getLogger("memgp").warning("An agent reads numbers, so this text is left out: %s.", names)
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

    def play(self, jobs: Sequence[Job]) -> list[list[Trajectory]]:
        """The steps count as the run's."""
        played = self.players.play(jobs)
        self.environment_steps += sum(each.steps for trajectories in played for each in trajectories)
        return played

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
            returns += [each.totals[-1] for each in self.play([(program, seeds[len(returns) : count])])[0]]
            score = Returns.of(self.task, returns)
            if score.surely_fails or self.environment_steps - before >= _USUAL_TEST_STEPS:
                break
        return None if score.surely_passes else seeds[returns.index(min(returns))]

    def close(self) -> None:
        self.players.close()

    def effort(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("environment_steps", "recorded", "nothing_better")}

    def test(self, program: Program, count: int | None = None, seed: int = 0) -> Returns:
        """On `count` fresh episodes, or else on as many as a narrow interval needs."""
        seeds = self.task.seeds(MOST_TEST_EPISODES if count is None else TEST_EPISODES.read("episodes", count), seed)
        returns: list[float] = []
        steps, new_actor = 0, actors_of(program)
        with closing(self.task.open()) as world:
            for start in seeds:
                rewards = list(rewards_of(world, new_actor(), start))
                returns.append(math.fsum(rewards))
                steps += len(rewards)
                if count is None and self._is_enough(returns, steps):
                    break
            score = Returns.of(self.task, returns)
            score.steps = steps
            if len(returns) > 1 and min(returns) == max(returns):
                compared = seeds[: min(len(returns), _COMPARED_SEEDS)]
                score.seeds_matter = self._seeds_matter(world, new_actor, compared)
        return score

    def _is_enough(self, returns: list[float], steps: int) -> bool:
        if len(returns) < USUAL_TEST_EPISODES:
            return steps >= _USUAL_TEST_STEPS and len(returns) >= _FEWEST_EPISODES
        if steps >= _NARROWING_STEPS:
            return True
        return len(returns) % USUAL_TEST_EPISODES == 0 and Returns.of(self.task, returns).is_narrow

    def _seeds_matter(self, world: World, new_actor: Callable[[], Actor], seeds: Sequence[int]) -> bool:
        """Whether any of them gives the program, or one way of playing at random, another episode than the first."""
        with suppress(BrokenEnvironment):  # random play may do what the program never does
            for actor_of in (new_actor, lambda: self.task.random_actor(0)):
                first = roll_out(world, actor_of(), seeds[0])
                if not all(first.equals(roll_out(world, actor_of(), seed)) for seed in seeds[1:]):
                    return True
            return False
        return True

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
