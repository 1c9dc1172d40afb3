"""Arguments, picked observations, and environments that share a name."""

import json

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from helpers import SAMPLES
from hypothesis import given
from hypothesis import strategies as st

from memgp.tasks import Environment, InputError, make_task
from memgp.tasks.environments.arguments import arguments_text, read_arguments
from memgp.tasks.environments.base import always, roll_out
from memgp.tasks.registry import task_from_data, task_to_data


class Ladder(gymnasium.Env):
    """Each step pays the number of its rung."""

    observation_space = spaces.Dict(
        {"rung": spaces.Discrete(9), "wind": spaces.Box(0, 1, (2,)), "sign": spaces.Text(5)}
    )
    action_space = spaces.Discrete(2)

    def __init__(self, Height=3, paint=None):
        self.top = Height

    def reset(self, *, seed=None, options=None):
        self.rung = 0
        return self.seen(), {}

    def step(self, action):
        self.rung += 1
        return self.seen(), self.rung, self.rung == self.top, False, {}

    def seen(self):
        return {"rung": self.rung, "wind": np.zeros(2), "sign": "climb"}


@pytest.fixture
def ladder():
    gymnasium.register("Ladder-v0", Ladder)
    yield "gym:Ladder-v0"
    del gymnasium.registry["Ladder-v0"]


def played(task):
    return roll_out(task.open(), always([0.0]), 0)


def stored(task):
    return task_from_data(json.loads(json.dumps(task_to_data(task))))


def test_an_option_reaches_the_environment_and_is_stored_as_data(ladder):
    task = make_task(ladder, height="5", paint="red")
    assert task.options["arguments"] == {"Height": 5, "paint": "red"}
    assert str(task) == "gym:Ladder-v0, Height=5 paint=red"
    assert stored(task) == task != make_task(ladder)
    assert [len(played(each)) for each in (stored(task), stored(task).replace(height=2), make_task(ladder))] == [
        5,
        2,
        3,
    ]
    assert make_task("gym:FrozenLake-v1", is_slippery="false") == make_task("gym:FrozenLake-v1", is_slippery=False)
    with pytest.raises(InputError, match=r"unknown option .* 'pant'\. Did you mean paint"):
        make_task(ladder, pant=1)
    with pytest.raises(InputError, match="must be plain data"):
        make_task(ladder, paint=print)
    with pytest.raises(InputError, match="unknown option"):
        Environment(Ladder).replace(paint="red")


@pytest.mark.parametrize("arguments", [{"entry_point": "x"}, {"id": "x"}, {"paint": ["colours.mix:Red"]}])
def test_no_option_names_a_module(ladder, arguments):
    with pytest.raises(InputError, match="could choose code"):
        task_from_data(task_to_data(make_task(ladder)) | {"arguments": arguments})


@given(st.lists(st.none() | st.booleans() | st.integers() | st.text("a1 .,true"), max_size=3))
def test_arguments_are_read_back_from_their_text(values):
    arguments = {f"key{index}": value for index, value in enumerate([*values, values])}
    assert read_arguments(arguments_text(arguments)) == read_arguments(str(arguments)) == arguments


def test_options_at_their_defaults_are_not_stored():
    released = json.loads((SAMPLES / "champion-2-cart-pole.json").read_text())["task"]
    assert task_to_data(make_task("gym:CartPole-v1", read_reward=False, observe="")) == released


def test_text_is_left_out_and_keys_can_be_picked(ladder):
    assert make_task(ladder).inputs == ("rung", "wind_0", "wind_1")
    picked = stored(make_task(ladder, observe="rung"))
    assert played(picked).inputs.tolist() == [[0], [1], [2]]
    assert picked.replace(observe=["wind"]).inputs == ("wind_0", "wind_1")
    with pytest.raises(InputError, match="Did you mean rung"):
        make_task(ladder, observe="rng")
    with pytest.raises(InputError, match="keys of a Dict"):
        make_task("gym:CartPole-v1", observe="rung")


def test_the_last_reward_is_one_more_input(ladder):
    task = stored(make_task(ladder, observe="rung", read_reward=True))
    assert task.inputs == ("rung", "reward")
    assert played(task).inputs.tolist() == [[0, 0], [1, 1], [2, 2]]
    assert [alphabet.numbers for alphabet in task.lexicon.alphabets] == [range(9), None]


def test_a_name_brings_the_options_that_it_was_given():
    Environment(Ladder, name="short", max_steps=2, target=3)
    assert (make_task("env:short").goal, len(played(make_task("env:short")))) == (3, 2)
    assert make_task("env:short", target=1).goal == 1


def test_environments_of_one_name_are_told_apart(ladder, caplog, monkeypatch):
    makers = [lambda: Ladder(2), lambda: Ladder(4), lambda: gymnasium.wrappers.TimeLimit(Ladder(4), 3)]
    makers += [lambda: gymnasium.make("Ladder-v0", Height=5), lambda: gymnasium.make("Ladder-v0", Height=6)]
    tasks = list(map(Environment, makers))
    assert tasks[0] != tasks[1] and tasks[0] == Environment(lambda: Ladder(2))
    assert [len(played(stored(task))) for task in tasks] == [2, 4, 3, 5, 6]
    assert not caplog.text
    monkeypatch.setattr("memgp.tasks.environments.catalogue._given", {})
    Environment(lambda: Ladder(7))
    assert len(played(stored(tasks[0]))) == 7 and "other arguments" in caplog.text
