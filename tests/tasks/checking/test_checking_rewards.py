import math
import random

import gymnasium
import pytest

from memgp.champions import train
from memgp.tasks import Environment, InputError, TMaze, check_task, make_task
from memgp.tasks.environments.t_maze import Maze


def environment(step):
    class Mine(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Discrete(2)

        def reset(self, seed=None):
            super().reset(seed=seed)
            return 0, {}

        def step(self, action):
            return step(self)

    return Environment(Mine)


class MyMaze(TMaze):
    name = "my-maze"


class BottomlessMaze(TMaze):
    name = "bottomless"

    def open(self):
        maze = Maze(self.corridor)
        maze.step = lambda outputs: ([0.0, 0.0], -math.inf, True)
        return maze


def test_a_sound_task_passes_even_if_random_play_earns_nothing():
    seeded = environment(lambda self: (0, self.np_random.random(), True, False, {}))
    barren = environment(lambda self: (0, 0, True, False, {}))
    for task in (seeded, barren, make_task("gym:CartPole-v1"), make_task("gym:Pendulum-v1", max_steps=5)):
        assert check_task(task) is None


def test_a_subclass_of_the_maze_trains():
    assert train(MyMaze(corridor=3), generations=1, population=10).record["training"]["generations"] == 1


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda self: 1 / 0, "at step 1 after reset.* raised ZeroDivisionError"),
        (lambda self: (0, 1, True, {}), r"Return \(observation, reward, terminated"),
        (lambda self: (0, math.nan, True, False, {}), "the reward is NaN"),
        (lambda self: (0, 1, False, False, {}), "never ends"),
        (lambda self: (0, random.random(), True, False, {}), "does not repeat.* the seed that `reset` is given"),
    ],
)
def test_a_broken_environment_is_told_what_is_wrong(step, message, monkeypatch):
    monkeypatch.setattr("memgp.tasks.environments.guarded.MAX_EPISODE_STEPS", 100)
    with pytest.raises(InputError, match=message):
        check_task(environment(step))


def test_a_reward_that_is_not_finite_is_named():
    with pytest.raises(InputError, match=r"the reward at step 1 of bottomless.* is -inf"):
        check_task(BottomlessMaze)
