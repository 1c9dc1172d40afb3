"""Finding out, by trying it, whether an environment ignores the actions, and then recording its rewards."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..episode import Floats
from .base import RewardTask, Rollout, World, always, roll_out

# An episode is played once for each action, so very many actions make recording slower than it is worth.
_MOST_ACTIONS = 64


class Recording(NamedTuple):
    """One seed's episode, whatever the agent does. `rewards` has a row for each step and a column for each action.

    The first `observed` inputs are the observation. One after them is the last reward, which depends on the agent.
    """

    seed: int
    inputs: Floats
    rewards: Floats
    observed: int

    @property
    def best_total(self) -> float:
        return math.fsum(self.rewards.max(axis=1).tolist())

    def explains(self, episode: Rollout, choices: Sequence[int]) -> bool:
        """Whether the real episode, with these actions counted from 0, went as the recording says."""
        if not np.array_equal(self.inputs[:, : self.observed], episode.inputs[:, : self.observed]):
            return False
        return np.array_equal(self.rewards[np.arange(len(episode)), choices], episode.rewards)


class CountedWorld:
    """A world that counts its steps."""

    def __init__(self, world: World) -> None:
        self._world, self.steps = world, 0
        self.reset, self.close = world.reset, world.close

    def step(self, outputs: Sequence[float]) -> tuple[list[float], float, bool]:
        self.steps += 1
        return self._world.step(outputs)


def repeats(task: RewardTask, world: World, seeds: Sequence[int]) -> bool:
    """Whether the same seed and actions give the same episode, also after other episodes."""
    first, second = ([roll_out(world, task.random_actor(seed), seed) for seed in seeds] for _ in range(2))
    return all(map(Rollout.equals, first, second))


def record(task: RewardTask, world: World, seed: int) -> Recording | None:
    """Play the seed with each action held, and then at random. None if the actions change more than their rewards."""
    count = task.class_count
    if count is None or count > _MOST_ACTIONS:
        return None
    trial = roll_out(world, task.random_actor(seed), seed)
    columns, observed = [], len(task.spaces.readings)
    for choice in range(count):
        episode = roll_out(world, always([float(choice)]), seed)
        if not np.array_equal(episode.inputs[:, :observed], trial.inputs[:, :observed]):
            return None
        columns.append(episode.rewards)
    recording = Recording(seed, trial.inputs, np.column_stack(columns), observed)
    return recording if recording.explains(trial, trial.outputs[:, 0].astype(int).tolist()) else None
